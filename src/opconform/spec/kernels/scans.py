"""Kernels that combine each prefix of the last axis, as `cumulative` does for sums."""

from collections.abc import Callable

import numpy as np

from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.folds import slices
from opconform.spec.operators import Operand

_PAST_EVERY_INTEGER = 2.0**70


def cumulative_product(x: Operand) -> Array:
    """A product of integers is exact as far as some dtype could hold it, and 0 from there on."""
    factors = slices(x)
    products = np.cumprod(numbers.as_float(factors), -1)
    if not numbers.is_integral(factors):
        return products
    return numbers.compact(np.cumprod(np.where(np.abs(products) < _PAST_EVERY_INTEGER, factors, 0).astype(object), -1))


def cumulative_log_sum_exp(x: Operand) -> Array:
    return np.asarray(np.logaddexp.accumulate(numbers.as_float(slices(x)), -1))


KERNELS: dict[str, Callable[..., Operand]] = {
    "cumulative_product": cumulative_product,
    "cumulative_log_sum_exp": cumulative_log_sum_exp,
}
