"""The CI gate: a run passes only if it matches its baseline."""
