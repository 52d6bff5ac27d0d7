"""Graphs that optimisers rewrite, and their near misses."""
