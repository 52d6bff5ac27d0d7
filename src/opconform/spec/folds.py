"""Functions that combine a slice of a reduction's input, or the operands of a variadic op.

Those elements lie along the last axis, which a fold keeps with length 1.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform import limits
from opconform.adapter import Array
from opconform.spec import numbers, reals
from opconform.spec.operators import Operand, tensor, truth


def slices(operand: Operand) -> Array:
    array = tensor(operand)
    if array.ndim == 0:
        raise TypeError("a fold needs a value for each element of the slice, not a single number")
    return array


def _by_slice(function: Callable[[list[Any]], Any], array: Array) -> Array:
    result = np.empty((*array.shape[:-1], 1), object)
    result.reshape(-1)[:] = [function(items) for items in array.reshape(result.size, array.shape[-1]).tolist()]
    return result


def _finite(array: Array) -> Array:
    if array.dtype != object:
        return np.isfinite(array)
    return np.fromiter(map(reals.is_finite, array.flat), bool, array.size).reshape(array.shape)


def _sum(x: Operand) -> Array:
    array = slices(x)
    if numbers.is_integral(array):
        if numbers.magnitude(array) * array.shape[-1] < 2**63:
            return np.asarray(array.astype(np.int64).sum(-1, keepdims=True))
        return numbers.compact(_by_slice(sum, array))
    # Apart, so that an overflow of the finite terms never meets a real infinity.
    finite = _finite(array)
    if numbers.holds_everywhere(finite):
        return _by_slice(reals.total, array) if reals.is_precise() else np.asarray(array.sum(-1, keepdims=True))
    terms, special = np.where(finite, array, 0.0), numbers.as_float(np.where(finite, 0.0, array)).sum(-1, keepdims=True)
    total = _by_slice(reals.total, terms) if reals.is_precise() else terms.sum(-1, keepdims=True)
    return np.where(special == 0, total, special)


def _integer_product(items: list[int]) -> int:
    product = int(all(items))
    for item in items:
        product *= item
        if product.bit_length() > limits.INTEGER_BITS:
            raise OverflowError(f"a product is past the limit of {limits.INTEGER_BITS} bits")
    return product


def _product(x: Operand) -> Array:
    array = slices(x)
    if numbers.is_integral(array):
        return numbers.compact(_by_slice(_integer_product, array))
    ordinary = _finite(array) & (array != 0)
    factors = np.where(ordinary, array, 1.0)
    special = numbers.as_float(np.where(ordinary, np.sign(factors), array)).prod(-1, keepdims=True)
    total = _by_slice(reals.mp().fprod, factors) if reals.is_precise() else factors.prod(-1, keepdims=True)
    return np.where(np.abs(special) == 1, total, special)


def _extreme(function: np.ufunc, of_nothing: float) -> Callable[[Operand], Array]:
    def apply(x: Operand) -> Array:
        array = slices(x)
        if array.shape[-1] == 0:
            return np.full((*array.shape[:-1], 1), of_nothing)
        found = np.asarray(function.reduce(array, -1, keepdims=True))
        return np.where((array != array).any(-1, keepdims=True), np.nan, found) if array.dtype == object else found

    return apply


FOLDS: dict[str, Callable[..., Operand]] = {
    "sum": _sum,
    "prod": _product,
    "largest": _extreme(np.maximum, -np.inf),
    "least": _extreme(np.minimum, np.inf),
    "any": lambda condition: np.asarray(truth(slices(condition)).any(-1, keepdims=True)),
    "all": lambda condition: np.asarray(truth(slices(condition)).all(-1, keepdims=True)),
    "count": lambda x: np.asarray(slices(x).shape[-1]),
    "position": lambda x: numbers.broadcast(np.arange(slices(x).shape[-1]), slices(x).shape),
}
