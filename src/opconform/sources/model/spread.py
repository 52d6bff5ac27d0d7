"""How far rounding alone moves each value of a model."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, Node, dtype_name
from opconform.oracle.pointwise import Evaluated, Evaluator, Noise, Point, distance, roundoff, size_of, unrounded
from opconform.spec.library import Library

Values = Mapping[str, Point]


class Spread(NamedTuple):
    """Both are root mean squares over one value's elements."""

    size: float
    spread: float
    """The furthest that a rounding pass lies from the float64 one. Infinite if one has another shape, or NaN."""

    @property
    def relative(self) -> float:
        return self.spread / self.size if self.size else np.inf if self.spread else 0.0


def _is_same(first: Point, second: Point) -> bool:
    if not (isinstance(first, np.ndarray) and isinstance(second, np.ndarray)):
        return False
    if first.dtype.kind == second.dtype.kind == "f":  # with a NaN it says no, which only costs time
        return np.array_equal(first.flat[:8], second.flat[:8]) and np.array_equal(first, second)
    return not distance(first, second)


def _has_floats(value: Point) -> bool:
    return not isinstance(value, np.ndarray) or dtype_name(value) in dtypes.FLOATS


class Passes:
    """A float64 pass and some noisy ones, in step with the correctly rounded one that the caller makes.

    Each holds only the values in which it departs from that one, and only while a later node reads them.
    """

    def __init__(self, library: Library, noises: Sequence[Noise]) -> None:
        self._evaluators = [Evaluator(library, unrounded), *(Evaluator(library, noise=noise) for noise in noises)]
        self._own: list[dict[str, Point]] = [{} for _ in self._evaluators]
        self._derailed: set[str] = set()
        self.spreads: dict[str, Spread] = {}

    def follow(self, node: Node, operands: Values, results: Values, guide: Evaluated | None = None) -> None:
        """`operands` and `results` are those of the rounded pass, and so is `guide`, if the caller still has it."""
        is_derailed = not self._derailed.isdisjoint(operands)
        may_round = any(map(_has_floats, (*operands.values(), *results.values()))) or bool(node.bodies)
        for evaluator, own in zip(self._evaluators, self._own, strict=True):
            departing = {name: own[name] for name in operands if name in own}
            if not (may_round or departing):
                continue
            try:
                evaluated = evaluator.evaluate(node, {**operands, **departing}, guide)
            except ValueError:  # rounding has moved an index or a size
                is_derailed = True
                continue
            made, guide = evaluated.values, guide or evaluated
            if any(np.shape(made[name]) != np.shape(value) for name, value in results.items()):  # type: ignore[arg-type]
                is_derailed = True
            else:
                own |= {name: value for name, value in made.items() if not _is_same(value, results[name])}
        self._derailed.update(results if is_derailed else ())
        self.measure(results)

    def measure(self, results: Values) -> None:
        """For values that no pass works out, they are the same in all."""
        for name, value in results.items():
            if isinstance(value, np.ndarray):
                ideal, size = self.ideal(name, value), size_of(value)
                others = [own.get(name, value) for own in self._own[1:]]
                spread = max(distance(np.asarray(other), ideal) for other in (value, *others))
                if spread and dtype_name(value) in dtypes.FLOATS:
                    spread = max(spread, size * roundoff(dtype_name(value)))  # a few elements may be lucky
                self.spreads[name] = Spread(size, np.inf if name in self._derailed else spread)

    def ideal(self, name: str, rounded: Array) -> Array:
        """The value in the float64 pass."""
        return np.asarray(self._own[0].get(name, rounded))

    def forget(self, names: Collection[str]) -> None:
        for own in self._own:
            for name in names:
                own.pop(name, None)
