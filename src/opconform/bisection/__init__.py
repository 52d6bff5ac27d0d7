"""Finds the releases of a runtime that brought a fault, and those that mended it."""
