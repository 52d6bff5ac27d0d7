"""A verdict and its evidence, in the form in which they are stored."""

import sys
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict

from opconform import strings
from opconform.adapter import Array
from opconform.spec.numbers import decimal
from opconform.text import shorten
from opconform.verdict.plot import Plot

_STRING_DIGITS = 133

Outcome = Literal[
    "pass",
    "unjudged",
    "wrong-value",
    "wrong-dtype",
    "wrong-shape",
    "wrong-effect",
    "error",
    "crash",
    "timeout",
    "unsupported",
    "not-run",
]
FAILURES: frozenset[Outcome] = frozenset(
    {"wrong-value", "wrong-dtype", "wrong-shape", "wrong-effect", "error", "crash", "timeout"}
)


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Number(Stored):
    """One element. Text, because JSON has no NaN and no exact 64-bit integer. A string's `bits` are its UTF-8."""

    text: str
    bits: str

    @classmethod
    def of(cls, element: Array) -> "Number":
        element = np.asarray(element)
        if element.dtype == strings.STORAGE:
            data = strings.utf8(strings.texts_in(element)[0])
            return cls(text=decimal(element), bits=shorten(f"0x{data.hex()}", _STRING_DIGITS) if data else "no bytes")
        return _number(element.dtype, element.tobytes())


@lru_cache(maxsize=4096)
def _number(dtype: np.dtype[Any], stored: bytes) -> Number:
    bits = int.from_bytes(stored, sys.byteorder)
    return Number(text=decimal(np.frombuffer(stored, dtype)), bits=f"0x{bits:0{2 * len(stored)}x}")


class Allowed(Stored):
    """An answer that would have passed: `value`, or anything from `low` to `high`."""

    value: Number
    low: Number | None = None
    high: Number | None = None
    readings: tuple[str, ...] = ()
    """As `corner/reading`, where the readings differ on this element."""

    def __str__(self) -> str:
        return f"{self.low.text} to {self.high.text}" if self.low and self.high else self.value.text


class Element(Stored):
    run: int
    index: tuple[int, ...]
    inputs: dict[str, Number]
    """The program's inputs and constants at this position, and the tested node's float attributes."""
    expected: tuple[Allowed, ...]
    actual: Number
    ulps: int | None = None
    """Steps of the dtype from the nearest allowed answer. None where either is NaN, and for a string."""
    all_allowed: tuple[Allowed, ...] = ()
    """On a wrong element, what passes here under any readings, and not only under those of `Mismatch.held_to`.
    Each answer is listed once for each of those readings that gives it. Empty where that is not known."""
    omitted: int | None = None
    """Where `inputs` are elements of tensors, how many more the result comes from. Earlier releases did not say."""


class Mismatch(Stored):
    output: str
    count: int
    """Wrong elements of this output, over all runs."""
    elements: tuple[Element, ...]
    """The first few that have different inputs."""
    plot: Plot | None = None
    digest: str = ""
    """Of the wrong elements alone, in all outputs: their positions and bits, with all NaNs alike."""
    held_to: tuple[str, ...] = ()
    """As `corner/reading`, for the corners in which one reading must explain the whole output."""
    whole_tensor: bool = False
    """Each element is within its bound, but together they are not. Those beyond their typical error count as wrong."""


class ReadingUsed(Stored):
    """A reading that the backend needed, with one element that shows it."""

    corner: str
    reading: str
    inputs: dict[str, str]
    actual: str
    omitted: int | None = None
    """As in `Element`."""


class Leeway(Stored):
    """Of a pass that had a choice, and whose error is not measured: the element furthest from the oracle's value."""

    place: str
    """The output, with the index if no `inputs` say which element it is."""
    inputs: dict[str, str]
    actual: str
    nominal: str
    omitted: int | None = None
    """As in `Element`."""


class Accuracy(Stored):
    """The measured error of an approximate op, pass or fail."""

    bound: str
    """The tolerance in words. It is this suite's policy, not ONNX's."""
    bound_ulps: float = 0
    """The bound at the worst element."""
    worst_ulps: float
    """From the exact result. Where a floor applies, the unit is the floor's share for each ULP of the bound."""
    worst: Element
    curve: tuple[tuple[float, float], ...] = ()
    """A few points (first input, error in ULPs): the worst of each stretch of the input range."""
    other_bounds: tuple[tuple[float, float], ...] = ()
    """For the points of the curve whose bound is not `bound_ulps`: the input, and the bound there."""

    @property
    def unit(self) -> str:
        """Of the errors and the bound. Under a floor they are not plain ULPs, and may be millions of times larger."""
        unit = "units of roundoff" if "units of roundoff" in self.bound else "ULP"
        return f"scaled {unit}" if "floor" in self.bound else unit


class Distance(Stored):
    """How far one output of a model, or of a part of one, is off. Each figure is a root mean square."""

    output: str
    error: float
    """For a whole model, from the float64 result. For a part, from the correctly rounded one. 1e300 is infinite."""
    spread: float
    """What rounding explains, from the model's inputs up to this value."""
    size: float
    along: tuple[tuple[int, float], ...] = ()
    """Where a search cut the model short: a node's place, and the error there over the size."""

    @property
    def ratio(self) -> float:
        return self.error / self.spread if self.spread else np.inf if self.error else 0.0

    def __str__(self) -> str:
        error, spread = ("any amount" if figure >= 1e300 else f"{figure:.2g}" for figure in (self.error, self.spread))
        off = "differs in its NaNs or infinities from" if self.error >= 1e300 else f"is {error} off"
        return (
            f"'{self.output}' {off} the float64 result, where rounding explains {spread} (its size is {self.size:.2g})"
        )


class Verdict(Stored):
    outcome: Outcome
    elements: int = 0
    allowed: bool = False
    """On `unsupported`: the rules permit this refusal."""
    message: str = ""
    mismatch: Mismatch | None = None
    readings: tuple[ReadingUsed, ...] = ()
    accuracy: Accuracy | None = None
    leeway: Leeway | None = None
    digest: str | None = None
    """Of the outputs, with all NaNs alike. Passing backends whose digests differ diverge. Random ones have none."""
    stdout: str | None = None
    """What was printed, where that is judged."""
    distance: Distance | None = None
    """Only in `check`."""
    suspected: Outcome | None = None
    """A whole model is far off or did not run, and has this outcome once a part is blamed. Until then, none is."""

    @property
    def failed(self) -> bool:
        return self.outcome in FAILURES
