"""Kernels for the Fourier transform and for square matrices."""

from collections.abc import Callable

import numpy as np

from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.operators import Operand, tensor, truth


def fourier(x: Operand, inverse: Operand) -> Array:
    """The transform along the last axis but one. The last holds the real and the imaginary part."""
    parts = numbers.as_float(tensor(x))
    if parts.ndim < 2 or parts.shape[-1] != 2:
        raise TypeError("a signal of complex numbers is needed, each as two parts")
    if not parts.size:
        return parts
    result = (np.fft.ifft if truth(inverse) else np.fft.fft)(parts[..., 0] + 1j * parts[..., 1])
    return np.stack([result.real, result.imag], -1)


def _of_finite_matrices(function: Callable[[Array], Array], x: Operand) -> Array:
    """NaN for any other matrix, on which LAPACK may fail."""
    matrices = numbers.as_float(tensor(x))
    finite = np.asarray(np.isfinite(matrices).all((-2, -1), keepdims=True))
    return np.where(finite[..., 0], function(np.where(finite, matrices, 0.0)), np.nan)


def determinant(x: Operand) -> Array:
    return _of_finite_matrices(lambda matrices: np.linalg.det(matrices)[..., None], x)[..., 0]


def singular_values(x: Operand) -> Array:
    """Of each matrix, along the last axis and largest first."""
    return _of_finite_matrices(lambda matrices: np.linalg.svd(matrices, compute_uv=False), x)


KERNELS: dict[str, Callable[..., Operand]] = {
    "fourier": fourier,
    "determinant": determinant,
    "singular_values": singular_values,
}
