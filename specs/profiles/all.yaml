format: 1
name: all
version: 2
summary: Every spec.
ops: all
