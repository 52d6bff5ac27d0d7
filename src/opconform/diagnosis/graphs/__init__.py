"""Findings of graphs that have no node under test: which nodes are at fault, and which failures are one bug."""
