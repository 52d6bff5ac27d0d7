format: 1
name: all
version: 1
kept: 1
summary: Every spec.
ops: all
