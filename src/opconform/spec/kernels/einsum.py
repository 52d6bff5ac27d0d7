"""The kernel that reads an Einsum equation."""

import math
import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from opconform.adapter import Array
from opconform.spec.operators import Operand, Several, tensor
from opconform.spec.primitives import bounded
from opconform.spec.several import members

_TERM = re.compile(r"([A-Za-z]*)(\.\.\.)?([A-Za-z]*)")

_Labels = list[str]
"""A label for each axis: its letter, or its place in the ellipsis."""


def _labels(term: str, ellipsis: _Labels) -> _Labels:
    if not (match := _TERM.fullmatch(term)):
        raise ValueError(f"'{term}' is not letters with at most one ellipsis")
    return [*match[1], *(ellipsis if match[2] else []), *match[3]]


def _parsed(equation: str, ranks: list[int]) -> tuple[list[_Labels], _Labels]:
    """The labels of each operand, and those of the result."""
    left, arrow, right = equation.replace(" ", "").partition("->")
    if len(terms := left.split(",")) != len(ranks):
        raise ValueError(f"'{equation}' has {len(terms)} terms for {len(ranks)} operands")
    spare = [rank - len(_labels(term, [])) for term, rank in zip(terms, ranks, strict=True) if "..." in term]
    ellipsis = [str(place) for place in range(max(spare, default=0))]
    operands = [_labels(term, ellipsis) for term in terms]
    if list(map(len, operands)) != ranks:
        raise ValueError(f"'{equation}' does not fit the ranks {ranks}")
    counts = Counter(label for labels in operands for label in labels)
    once = sorted(label for label, count in counts.items() if count == 1 and label.isalpha())
    result = _labels(right, ellipsis) if arrow else [*ellipsis, *once]
    if len(set(result)) < len(result) or not counts.keys() >= set(result):
        raise ValueError(f"the result of '{equation}' repeats a letter, or has one that no operand has")
    return operands, result


def _along(array: Array, labels: _Labels, order: _Labels) -> Array:
    """With an axis for each label of `order`, of length 1 where it lacks that label. A repeated label is a diagonal."""
    while repeated := [label for label in labels if labels.count(label) > 1]:
        first = labels.index(repeated[0])
        second = labels.index(repeated[0], first + 1)
        if array.shape[first] != array.shape[second]:
            raise ValueError(f"the axes of the diagonal '{repeated[0]}' differ in length")
        array = array.diagonal(0, first, second)
        labels = [*(label for axis, label in enumerate(labels) if axis not in (first, second)), repeated[0]]
    shape = [array.shape[labels.index(label)] if label in labels else 1 for label in order]
    return array.transpose([labels.index(label) for label in order if label in labels]).reshape(shape)


def einsum_factors(equation: Operand, x: Operand | Several) -> Several:
    """The operands, arranged so that the result is the sum of their product along the last axis.

    Their other axes broadcast to those of the result.
    """
    if not isinstance(equation, str):
        raise TypeError("an equation is a text")
    arrays = list(map(tensor, members(x)))
    operands, result = _parsed(equation, [array.ndim for array in arrays])
    order = list(dict.fromkeys([*result, *(label for labels in operands for label in labels)]))
    aligned = [_along(array, labels, order) for array, labels in zip(arrays, operands, strict=True)]
    summed = np.broadcast_shapes(*(array.shape for array in aligned))[len(result) :]

    def flattened(array: Array) -> Array:
        kept = array.shape[: len(result)]
        return np.broadcast_to(array, bounded([*kept, *summed])).reshape(*kept, math.prod(summed))

    return Several(map(flattened, aligned))


KERNELS: dict[str, Callable[..., Operand | Several]] = {"einsum_factors": einsum_factors}
