"""Remembers the last evaluations. Neighbouring cases often ask the same, with parameters constant and then fed."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from opconform.adapter import Array
from opconform.oracle.meaning import Alternative, evaluate
from opconform.spec.spec import Spec, Types


@dataclass(frozen=True)
class _Question:
    spec: Spec
    version: int
    gradient: bool
    content: Hashable
    """All of `types` and `given`, bit for bit."""
    types: Types = field(compare=False)
    given: Mapping[str, Any] = field(compare=False)


@lru_cache(maxsize=4)
def _answered(asked: _Question) -> list[Alternative]:
    return evaluate(asked.spec, asked.version, asked.types, asked.given, gradient=asked.gradient, stacked=True)


def _once(parameter: Array) -> Array:
    """With one run, as a constant has, if it is the same in all."""
    first = parameter[:1]
    return first if parameter.tobytes() == first.tobytes() * len(parameter) else parameter


def _content(value: Any) -> Hashable:
    # A float by its text, since 0.0 equals -0.0 and NaN equals nothing.
    return (value.dtype, value.shape, value.tobytes()) if isinstance(value, np.ndarray) else repr(value)


def evaluate_runs(
    spec: Spec, version: int, types: Types, given: Mapping[str, Any], *, gradient: bool
) -> list[Alternative]:
    """`evaluate`, where the first axis of each array counts runs. The answers are shared, so change none."""
    steering = [name for name, each in spec.inputs(version).items() if each.shape is not None and name in given]
    given = {**given, **{name: _once(given[name]) for name in steering}}
    content = (*types.items(), *((name, _content(value)) for name, value in given.items()))
    return _answered(_Question(spec, version, gradient, content, types, given))
