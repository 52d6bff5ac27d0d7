"""Leaves a large operand in its own dtype for as long as nothing is computed from it.

Widened, a model's weights would take up to eight times their memory, and as much again for each copy.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from opconform.spec import numbers
from opconform.spec.tree import Arithmetic

_LARGE = 2**16  # elements
_NARROW = frozenset(map(np.dtype, ("float32", "float16", "int8", "uint8", "int32")))
_ONLY_MOVING = {"shape", "rank", "count", "present", "absent", "reshape", "move", "transpose", "windows", "take"}
_EXACT_ON_FLOATS = {"abs": np.abs, "floor": np.floor, "isfinite": np.isfinite}
_WIDENING_IN_BLOCKS = {"contract", "drift"}
_WITH_A_SECOND_OF_ITS_KIND = {"==": 1, "!=": 1, "pad": 2}


def _is_narrow(operand: Any) -> bool:
    return isinstance(operand, np.ndarray) and operand.dtype in _NARROW


def is_worth_sparing(operand: Any) -> bool:
    return _is_narrow(operand) and operand.size >= _LARGE


def _widened(operands: Sequence[Any]) -> list[Any]:
    return [numbers.widen(operand) if _is_narrow(operand) else operand for operand in operands]


class SparingArithmetic:
    """Gives the values that `inner` gives. It widens an operand just before a function that needs that."""

    def __init__(self, inner: Arithmetic) -> None:
        self._inner = inner

    def apply(self, function: str, operands: Sequence[Any]) -> Any:
        narrow = [operand for operand in operands if _is_narrow(operand)]
        if not narrow:
            return self._inner.apply(function, operands)
        if function in _ONLY_MOVING:
            return self._inner.apply(function, [operands[0], *_widened(operands[1:])])
        first = narrow[0]
        if all(operand.dtype.kind == "f" for operand in narrow):
            if function in _EXACT_ON_FLOATS:
                return np.asarray(_EXACT_ON_FLOATS[function](first))
            if function in _WIDENING_IN_BLOCKS:
                return self._inner.apply(function, operands)
        if (place := _WITH_A_SECOND_OF_ITS_KIND.get(function)) and first is operands[0]:
            other = operands[place]
            if isinstance(other, np.ndarray) and other.ndim == 0 and other == 0:
                other = other.astype(first.dtype)
            if _is_narrow(other) and other.dtype == first.dtype:
                return self._inner.apply(function, [*operands[:place], other])
        return self._inner.apply(function, _widened(operands))

    def settled(self, condition: Any) -> bool | None:
        return self._inner.settled(condition)

    def call(self, op: str, inputs: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        return self._inner.call(
            op, _widened(inputs), dict(zip(keywords, _widened(list(keywords.values())), strict=True))
        )
