"""What the oracle allows for a result, under one choice of readings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from opconform.adapter import NARROW_BITS, STRING, Array, dtype_name
from opconform.oracle.tolerance import Ideal
from opconform.spec import numbers
from opconform.value_class import value_class
from opconform.worker.memory import identical


@dataclass(frozen=True)
class Invariant:
    """What must hold of the outputs that a backend gives for one node, where no one value is the answer."""

    words: str
    outputs: Mapping[str, str]
    """Those that it reads: the spec's name for each, and the graph's."""
    met: Callable[[Mapping[str, Array]], Array]
    """From those outputs by the spec's names, where it holds."""
    random: bool = False
    """Those outputs are drawn by chance."""


@value_class
class Answer:
    """What one result may be. All arrays have the result's shape."""

    value: Array
    """Stored in the result's dtype."""
    low: Array | None = None
    high: Array | None = None
    """Where given, anything from `low` to `high` passes too. Both are in the result's dtype."""
    undefined: Array | None = None
    """Where true, any value passes."""
    flushable: Array | None = None
    """Where true, the result of an approximate op may be subnormal, so 0 passes too."""
    ideal: Ideal | None = None
    """For an approximate op on single numbers, what its error is measured from. `low` and `high` hold its tolerance."""
    unrounded: Callable[[], tuple[Array, Array]] | None = None
    """Gives the least and greatest float64 that the next node may get, if the backend does not round in between."""
    invariants: tuple[Invariant, ...] = ()
    """They judge the result in place of its elements, which are all `undefined`. `value` is one right answer."""
    any_size: bool = False
    """Its axes may have any length."""
    any_rank: bool = False
    """Beside that, it may have any number of axes."""

    def map(self, function: Callable[[Array], Array]) -> "Answer":
        """With every array sliced or reshaped alike."""
        parts = (self.low, self.high, self.undefined, self.flushable)
        low, high, undefined, flushable = [None if part is None else function(part) for part in parts]
        ideal, ends = self.ideal and self.ideal.map(function), self.unrounded

        def unrounded() -> tuple[Array, Array]:
            assert ends
            least, greatest = ends()
            return function(least), function(greatest)

        value, moved = function(self.value), ends and unrounded
        return Answer(
            value, low, high, undefined, flushable, ideal, moved, self.invariants, self.any_size, self.any_rank
        )

    @property
    def dtype(self) -> str:
        return dtype_name(self.value)

    @property
    def is_random(self) -> bool:
        return any(invariant.random for invariant in self.invariants)

    def admits(self, actual: Array) -> Array:
        """Which elements pass. A zero's sign and a NaN's payload never matter."""
        if self.low is None and self.undefined is None and identical(actual, self.value):
            return np.ones(actual.shape, bool)
        # numpy compares 16-bit floats slowly, and other dtypes fastest as they are.
        native = actual.dtype == self.value.dtype and self.dtype not in ("float16", "bfloat16", STRING, *NARROW_BITS)
        working = np.asarray if native else numbers.widen
        widened = working(actual)
        admitted = numbers.same(widened, working(self.value))
        if self.low is not None and self.high is not None:
            admitted = admitted | ((working(self.low) <= widened) & (widened <= working(self.high)))
        if self.flushable is not None:
            admitted = admitted | (self.flushable & (widened == 0))
        return admitted if self.undefined is None else admitted | self.undefined


class Choice(NamedTuple):
    corner: str
    reading: str


@value_class
class Alternative:
    """The answers under one reading of each corner that the operands reach."""

    choices: tuple[Choice, ...]
    answers: Mapping[str, Answer]
    may_refuse: bool = False
    consistent: frozenset[str] = frozenset()
    """The corners among the choices in which one reading must explain a whole case."""
