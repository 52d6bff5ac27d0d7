"""Kernels that order elements, and find those that are true or equal."""

from collections.abc import Callable

import numpy as np

from opconform.adapter import Array
from opconform.spec.folds import slices
from opconform.spec.operators import Operand, tensor, truth
from opconform.spec.primitives import integer


def ranking(x: Operand) -> Array:
    """Along the last axis, the places of the elements in ascending order. Equal ones keep theirs, and NaN is last."""
    return np.argsort(slices(x), -1, kind="stable").astype(np.int64)


def true_places(condition: Operand) -> Array:
    """A row of indices for each axis, with a column for each true element, in row-major order."""
    return np.argwhere(truth(condition)).T.astype(np.int64)


def lexical_ranking(rows: Operand) -> Array:
    """The places of a matrix's rows in ascending order, which their first elements that differ decide."""
    if (matrix := tensor(rows)).ndim != 2:
        raise TypeError("a matrix is needed")
    return np.lexsort(matrix.T[::-1]).astype(np.int64) if matrix.size else np.arange(len(matrix))


def tally(labels: Operand, count: Operand) -> Array:
    """How often each number from 0 to `count` - 1 occurs in a list."""
    listed, size = tensor(labels), integer(count)
    return np.bincount(listed[(listed >= 0) & (listed < size)].astype(np.intp), minlength=size).astype(np.int64)


KERNELS: dict[str, Callable[..., Operand]] = {
    "ranking": ranking,
    "true_places": true_places,
    "lexical_ranking": lexical_ranking,
    "tally": tally,
}
