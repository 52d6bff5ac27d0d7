"""`results.jsonl`: its lines, and writing and reading it. All reports are made from that file alone."""
