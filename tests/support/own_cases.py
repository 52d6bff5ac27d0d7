"""The cases of each shipped spec, planned once for all the tests that go through every op."""

from functools import cache

import onnx

from opconform.sources.catalogue.selection import plans_of
from opconform.spec.library import Library

LIBRARY = Library()
ONNX_OPS = [op for op in LIBRARY.ops if onnx.defs.has(op)]


@cache
def plans_for(op):
    return plans_of(LIBRARY[op], LIBRARY)


def plans_alone(op):
    """Those in which the op is valid ONNX and has no other op around it."""
    return [
        plan
        for plan in plans_for(op)
        if plan.is_onnx and not (plan.scenario.before or plan.scenario.after or plan.scenario.parameters_through)
    ]
