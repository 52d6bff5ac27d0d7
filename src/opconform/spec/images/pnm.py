"""Netpbm's six formats: bitmaps, grey maps and pixel maps, as text (P1 to P3) and as bytes (P4 to P6)."""

import re

import numpy as np

from opconform.adapter import Array
from opconform.spec.images import samples

SIGNATURE = b"P"
_FIELD = rb"\s(?:\s|#[^\r\n]*[\r\n])*([0-9]{1,8})"
# Readers scale any other greatest value each in their own way.
_HEADER = re.compile(rb"P([14])" + 2 * _FIELD + rb"\s|P([2356])" + 2 * _FIELD + rb"\s(?:\s|#[^\r\n]*[\r\n])*255\s")
_PER_LINE = 16


def write(pixels: Array, kind: int) -> bytes:
    height, width, _ = pixels.shape
    values = pixels if kind in (3, 6) else pixels[..., 0] if kind in (2, 5) else (pixels[..., 0] == 0).astype(np.uint8)
    header = f"P{kind}\n# 1 2 3\n{width} {height}\n" + ("" if kind in (1, 4) else "255\n")
    if kind > 3:
        return header.encode() + (samples.packed_rows(values, 1) if kind == 4 else values).tobytes()
    words = list(map(str, values.ravel().tolist()))
    lines = (" ".join(words[start : start + _PER_LINE]) + "\n" for start in range(0, len(words), _PER_LINE))
    return (header + "".join(lines)).encode()


def read(data: bytes) -> Array:
    if not (header := _HEADER.match(data)):
        raise ValueError("another kind of map")
    kind, width, height = (int(field) for field in header.groups() if field)
    samples.check_size(height, width)
    body, count = data[header.end() :], width * (3 if kind in (3, 6) else 1)
    if kind == 4:
        values = samples.unpacked_rows(samples.byte_rows(body, height, -(-width // 8)), 1, width)
    elif kind > 4:
        values = samples.byte_rows(body, height, count)
    elif re.fullmatch(rb"[01\s]*" if kind == 1 else rb"[0-9\s]*", body):
        values = samples.byte_rows(bytes(map(int, re.findall(rb"\d" if kind == 1 else rb"\d+", body))), height, count)
    else:
        raise ValueError("a sample is not a number")
    if kind in (3, 6):
        return values.reshape(height, width, 3)
    return samples.from_grey(255 * (1 - values) if kind in (1, 4) else values)  # in a bitmap, 1 is black
