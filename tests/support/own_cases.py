"""The cases of each shipped spec, planned once for all the tests that go through every op."""

from functools import cache

import onnx

from opconform.lint.mutants import is_alone
from opconform.sources.catalogue.selection import plans_of
from opconform.spec.library import Library

LIBRARY = Library()
ONNX_OPS = [op for op in LIBRARY.ops if onnx.defs.has(op)]
UNOBSERVABLE = {("SplitToSequence", 24): {"bfloat16"}}
"""Dtypes that can have no case. No op takes a tensor out of a sequence of bfloat16."""


@cache
def plans_for(op):
    return plans_of(LIBRARY[op], LIBRARY)


def plans_alone(op):
    """Those in which the op is valid ONNX and has no other op around it, unless it cannot do without."""
    return [plan for plan in plans_for(op) if plan.is_onnx and is_alone(plan)]
