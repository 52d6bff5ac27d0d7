"""Combines updates with the elements that they are addressed to, in any arithmetic."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.adapter import Array
from opconform.spec.functions import FUNCTIONS
from opconform.spec.operators import OPERATORS, Operand, tensor
from opconform.spec.primitives import PRIMITIVES, nearest_indices

COMBINATIONS = ("+", "*", "maximum", "minimum")


def accumulated(apply: Callable[..., Any], x: Any, places: Array, updates: Any, combination: Operand) -> Any:
    """`apply` takes a function's name and its operands.

    The updates of each place are combined in pairs, so the work follows their number, however unevenly they are spread.
    """
    if combination not in COMBINATIONS:
        raise ValueError(f"updates are combined by one of {', '.join(COMBINATIONS)}, not '{combination}'")
    if places.shape != updates.shape:
        raise ValueError("there must be one place for each update")
    first_axis, flat, shape = np.asarray(0), np.array([-1]), np.array(x.shape, np.int64)
    x, places, updates = apply("reshape", x, flat), places.ravel(), apply("reshape", updates, flat)

    def taken(values: Any, chosen: Array) -> Any:
        return apply("take", values, chosen, first_axis)

    order = np.argsort(places, kind="stable")
    places, values = places[order], taken(updates, order)
    while (has_next := np.append(places[1:] == places[:-1], False)).any():
        turn = np.arange(len(places)) - np.searchsorted(places, places)
        left = np.flatnonzero(turn % 2 == 0)
        paired, own = has_next[left], taken(values, left)
        values = apply("where", paired, apply(combination, own, taken(values, left + paired)), own)
        places = places[left]
    combined = apply(combination, taken(x, places), values)
    return apply("reshape", apply("scatter", x, places, combined, first_axis), shape)


def _exactly(function: str, *operands: Operand) -> Operand:
    return (OPERATORS.get(function) or FUNCTIONS.get(function) or PRIMITIVES[function])(*operands)


def _accumulate(x: Operand, places: Operand, updates: Operand, combination: Operand) -> Array:
    target = tensor(x)
    return tensor(accumulated(_exactly, target, nearest_indices(places, target.size), tensor(updates), combination))


ACCUMULATION: dict[str, Callable[..., Operand]] = {"accumulate": _accumulate}
