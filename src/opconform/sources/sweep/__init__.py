"""Sweeps: one op on every value of a dtype, cut into parts that are run, shared out and resumed as cases are."""
