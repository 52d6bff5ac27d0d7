"""The public API for adapters. It needs only numpy, and runs on Python 3.10. See docs/adapters.md."""

from opconform.adapter.arrays import (
    NARROW_BITS,
    STRING,
    Array,
    WithLod,
    as_texts,
    dtype_name,
    numpy_dtype,
    packed,
    packed_size,
    unpacked,
)
from opconform.adapter.base import (
    NO_DEVICE,
    Adapter,
    BadOption,
    Environment,
    Miscompiled,
    NotRun,
    Runner,
    Unsupported,
    Unusable,
)
from opconform.adapter.nvidia import NvidiaGpu
from opconform.adapter.program import MODEL_FILE, Constant, Gradient, Node, Port, Program, Subgraph, Value

__all__ = [
    "MODEL_FILE",
    "NARROW_BITS",
    "NO_DEVICE",
    "STRING",
    "Adapter",
    "Array",
    "BadOption",
    "Constant",
    "Environment",
    "Gradient",
    "Miscompiled",
    "Node",
    "NotRun",
    "NvidiaGpu",
    "Port",
    "Program",
    "Runner",
    "Subgraph",
    "Unsupported",
    "Unusable",
    "Value",
    "WithLod",
    "as_texts",
    "dtype_name",
    "numpy_dtype",
    "packed",
    "packed_size",
    "unpacked",
]
