"""A small sample of a wrong output, from which reports draw their plots."""

import numpy as np
from pydantic import BaseModel, ConfigDict

from opconform.adapter import STRING, Array, dtype_name
from opconform.spec import numbers

_STRETCHES = 48
_POINTS = 16  # of the right elements, and again of the wrong ones
_CONSIDERED = 1_024


class Plot(BaseModel):
    """The lists are numbers between spaces: JSON has no NaN, and a run may hold thousands of plots."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    size: int
    """Elements of the output in one run."""
    spread: str
    """How many are wrong in each of some equal stretches of the flattened output, over the runs."""
    input: str
    """The name of the input that `at` holds. Empty where no input has the output's shape: `at` is then an index."""
    at: str
    actual: str
    expected: str
    """For the last points, which are the wrong ones."""


def _listed(values: Array) -> str:
    return " ".join([f"{value:.6g}" for value in numbers.widen(values).tolist()])


def _evenly(items: Array, most: int) -> Array:
    return items if len(items) <= most else items[np.arange(most) * (len(items) - 1) // (most - 1)]


def plot_of(actual: Array, expected: Array, wrong: Array, name: str, operand: Array | None) -> Plot:
    """`operand` is the input called `name`. The first axis of each array is the run."""
    size = wrong.size // len(wrong)
    stretches = min(size, _STRETCHES)
    wrong_at = np.flatnonzero(wrong)
    spread = np.bincount(wrong_at % size * stretches // size, minlength=stretches)
    counts = " ".join(map(str, spread.tolist()))
    if dtype_name(actual) == STRING:  # it has no place on an axis
        return Plot(size=size, spread=counts, input="", at="", actual="", expected="")
    if operand is not None and (operand.shape != wrong.shape or dtype_name(operand) == STRING):
        operand = None

    def position(flat: Array) -> Array:
        return flat % size if operand is None else operand.reshape(-1)[flat]

    def sample(flat: Array) -> Array:
        flat = _evenly(flat, _CONSIDERED)
        return _evenly(flat[np.unique(numbers.widen(position(flat)), return_index=True)[1]], _POINTS)

    wrong_points = sample(wrong_at)
    points = np.concatenate([sample(np.flatnonzero(~wrong)), wrong_points])
    return Plot(
        size=size,
        spread=counts,
        input="" if operand is None else name,
        at=_listed(position(points)),
        actual=_listed(actual.reshape(-1)[points]),
        expected=_listed(np.broadcast_to(expected, wrong.shape).flat[wrong_points]),
    )
