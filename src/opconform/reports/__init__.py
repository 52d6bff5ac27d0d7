"""Reports, each made from the lines of `results.jsonl` alone."""
