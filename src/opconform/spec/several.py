"""Several operands under one name: those of a variadic input or output, or the texts of a `strings` attribute."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.operators import OPERATORS, Operand, Several, tensor
from opconform.spec.primitives import as_list, bounded, integer, integers


def members(operand: Any) -> Several:
    if not isinstance(operand, Several):
        raise TypeError("a variadic operand or a list of texts is needed")
    return operand


def _join(x: Any, axis: Operand) -> Array:
    arrays = numbers.align(*map(tensor, members(x)))
    bounded([sum(array.size for array in arrays)])
    return np.concatenate(arrays, integer(axis))


def _split(x: Operand, sizes: Operand, axis: Operand) -> Several:
    array, lengths = tensor(x), integers(sizes)
    if not lengths or min(lengths) < 0 or sum(lengths) != array.shape[integer(axis)]:
        raise ValueError(f"parts of {lengths} do not make an axis of {array.shape[integer(axis)]}")
    return Several(np.split(array, np.cumsum(lengths[:-1]), integer(axis)))


def _shapes(x: Any) -> Array:
    shapes = [tensor(member).shape for member in members(x)]
    if len(set(map(len, shapes))) > 1:
        raise ValueError("the operands differ in rank")
    return np.array(shapes, np.int64)


def _product(x: Any) -> Operand:
    return reduce(OPERATORS["*"], members(x), np.asarray(1))


SEVERAL: dict[str, Callable[..., Any]] = {
    "length": lambda x: np.asarray(len(members(x))),
    "ranks": lambda x: as_list([tensor(member).ndim for member in members(x)]),
    "shapes": _shapes,
    "join": _join,
    "split": _split,
    "product": _product,
}
