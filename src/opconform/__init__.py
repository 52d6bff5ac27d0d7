"""A conformance suite for tensor operators.

The public Python API is `opconform.adapter`. Every other module is internal.
"""

# Workers import this package under other interpreters, so it must import nothing.
__version__ = "0.1.0"
