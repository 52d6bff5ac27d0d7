"""What a sweep adds to a result."""

from opconform.verdict.model import Number, Stored


class FailingRange(Stored):
    first: Number
    last: Number
    count: int
    """Failing inputs from `first` to `last`."""


class Swept(Stored):
    inputs: int
    failing: int
    ranges: tuple[FailingRange, ...] = ()
    worst_ulps: float | None = None
