format: 1
name: patterns
version: 1
summary: The graphs that optimisers rewrite, and their near misses.
ops: []
patterns: all
