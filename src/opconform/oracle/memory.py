"""Remembers the last evaluations. Neighbouring cases often ask the same, with parameters constant and then fed."""

from collections.abc import Hashable, Mapping
from dataclasses import field
from functools import lru_cache
from typing import Any

import numpy as np

from opconform.adapter import Array, Node
from opconform.oracle.answer import Alternative
from opconform.oracle.meaning import evaluate
from opconform.spec.spec import Spec, Types, content
from opconform.value_class import value_class

_MOST_REMEMBERED = 2**22  # elements. The weights of a model would be kept several times over.


@value_class
class _Question:
    spec: Spec
    version: int
    gradient: bool
    stacked: bool
    rules: int
    content: Hashable = field(hash=False)
    """All of `types` and `given`, bit for bit. Comparing it is far quicker than hashing it."""
    types: Types = field(compare=False)
    given: Mapping[str, Any] = field(compare=False)


@lru_cache(maxsize=4)
def _answered(asked: _Question) -> list[Alternative]:
    return evaluate(
        asked.spec,
        asked.version,
        asked.types,
        asked.given,
        gradient=asked.gradient,
        stacked=asked.stacked,
        rules=asked.rules,
    )


def _once(parameter: Array) -> Array:
    """With one run, as a constant has, if it is the same in all."""
    first = parameter[:1]
    return first if parameter.tobytes() == first.tobytes() * len(parameter) else parameter


def evaluate_remembering(
    spec: Spec, node: Node, given: Mapping[str, Any], *, gradient: bool, stacked: bool, rules: int
) -> list[Alternative]:
    """`evaluate` on single numbers. The answers are shared, so change none."""
    if stacked:
        inputs = spec.inputs(node.version)
        given = {
            name: _once(v) if name in inputs and inputs[name].shape is not None else v for name, v in given.items()
        }
    if sum(value.size for value in given.values() if isinstance(value, np.ndarray)) > _MOST_REMEMBERED:
        return evaluate(spec, node.version, node.types, given, gradient=gradient, stacked=stacked, rules=rules)
    contents = (*node.types.items(), *[(name, content(value)) for name, value in given.items()])
    return _answered(_Question(spec, node.version, gradient, stacked, rules, contents, node.types, given))
