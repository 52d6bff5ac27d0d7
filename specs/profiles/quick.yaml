format: 1
name: quick
version: 1
summary: Every op, in a few cases that catch the mutants of its spec.
ops: all
chosen: true
