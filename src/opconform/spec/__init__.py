"""Specs: the YAML format, its expressions, and what an op means on given tensors."""
