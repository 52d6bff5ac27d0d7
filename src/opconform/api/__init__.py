"""What opconform can do, as functions that print nothing. The command line and the pytest plugin are built on them.

docs/python.md lists those that are public, and `import opconform` offers them.
"""
