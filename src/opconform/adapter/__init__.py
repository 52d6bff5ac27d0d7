"""The public API for adapters. It needs only numpy, and runs on Python 3.10. See docs/adapters.md."""

from opconform.adapter.arrays import Array, WithLod, dtype_name, numpy_dtype
from opconform.adapter.base import Adapter, BadOption, Environment, Miscompiled, NotRun, Runner, Unsupported, Unusable
from opconform.adapter.program import Constant, Gradient, Node, Program, Value

__all__ = [
    "Adapter",
    "Array",
    "BadOption",
    "Constant",
    "Environment",
    "Gradient",
    "Miscompiled",
    "Node",
    "NotRun",
    "Program",
    "Runner",
    "Unsupported",
    "Unusable",
    "Value",
    "WithLod",
    "dtype_name",
    "numpy_dtype",
]
