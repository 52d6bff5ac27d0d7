"""Rows of samples as the formats pack them: high bits first, and each row from a new byte."""

import numpy as np

from opconform import limits
from opconform.adapter import Array


def packed_rows(samples: Array, depth: int) -> Array:
    """A matrix of bytes, from a matrix of samples of 1 to 8 bits."""
    bits = np.unpackbits(samples.astype(np.uint8)[..., None], -1)[..., 8 - depth :]
    return np.packbits(bits.reshape(len(samples), -1), -1)


def unpacked_rows(rows: Array, depth: int, count: int) -> Array:
    bits = np.unpackbits(rows, -1)[:, : count * depth].reshape(len(rows), count, depth)
    return np.asarray(np.packbits(bits, -1)[..., 0] >> (8 - depth))


def byte_rows(data: bytes, height: int, length: int) -> Array:
    """Raises ValueError if the data end early."""
    return np.frombuffer(data, np.uint8, height * length).reshape(height, length)


def check_size(height: int, width: int) -> None:
    if min(height, width) < 1 or 3 * height * width > limits.TENSOR_ELEMENTS:
        raise ValueError("the image is empty, or past the limit")


def with_palette(pixels: Array, depth: int) -> tuple[Array, Array]:
    """The distinct colours, and each pixel's place among them."""
    palette, places = np.unique(pixels.reshape(-1, 3), axis=0, return_inverse=True)
    if len(palette) > 2**depth:
        raise ValueError(f"{len(palette)} colours do not fit {depth} bits")
    return palette, places.reshape(pixels.shape[:2])


def from_palette(palette: Array, places: Array) -> Array:
    if places.max() >= len(palette):
        raise ValueError("a pixel is outside the palette")
    return np.asarray(palette[places])


def from_grey(levels: Array) -> Array:
    return np.repeat(levels[..., None], 3, -1)
