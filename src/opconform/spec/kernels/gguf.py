"""Kernels for DequantizePacked: the GGUF formats, as ONNX's decoding specification defines them.

A format is a list of fields and a function of them. Every field and result has a row for each block.
The arithmetic is float64. Only the last operation of a format can round in float32, so the spec rounds once.
"""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from opconform.adapter import Array
from opconform.spec.operators import Operand, tensor
from opconform.spec.primitives import as_list, bounded

_NONLINEAR = np.array([-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113])
_FLOAT4 = np.array([sign * size for sign in (1, -1) for size in (0, 0.5, 1, 1.5, 2, 3, 4, 6)])


class _Format(NamedTuple):
    elements: int
    layout: str
    """The fields in order, as numpy's counts and types."""
    decode: Callable[..., Array]

    @property
    def fields(self) -> list[tuple[int, str]]:
        return [(int(field[:-2]), f"<{field[-2:]}") for field in self.layout.split()]

    @property
    def size(self) -> int:
        return sum(count * np.dtype(kind).itemsize for count, kind in self.fields)


def _flat(array: Array) -> Array:
    return array.reshape(len(array), -1)


def _split(words: Array, width: int, count: int) -> Array:
    """The lowest `count` fields of one word, then those of the next."""
    return _flat(words[..., None] >> width * np.arange(count) & 2**width - 1)


def _lanes(octets: Array, width: int, run: int) -> Array:
    """For each run of bytes: the lowest field of all of them, then the next field of all, and so on."""
    runs = octets.reshape(len(octets), -1, 1, run)
    return _flat(runs >> np.arange(0, 8, width)[:, None] & 2**width - 1)


def _each(values: Array, elements: int) -> Array:
    """From one value for each group of elements, one for each element."""
    return np.repeat(values, elements, 1)


@cache
def _codebook(name: str) -> Array:
    book = json.loads(Path(__file__).with_name("gguf_codebooks.json").read_bytes())["codebooks"][name]
    return np.array([[book["levels"][int(digit)] for digit in row] for line in book["rows"] for row in line.split()])


def _looked_up(name: str, indices: Array) -> Array:
    return _flat(_codebook(name)[indices])


def _signs(octets: Array) -> Array:
    return np.asarray(1 - 2 * _split(octets, 1, 8))


def _even_signs(sevens: Array) -> Array:
    """Seven signs are stored, and the eighth makes the number of minuses even."""
    stored = (1 - 2 * _split(sevens, 1, 7)).reshape(*sevens.shape, 7)
    return _flat(np.concatenate([stored, stored.prod(-1, keepdims=True)], -1))


def _five_bits(high: Array, low: Array) -> Array:
    return np.asarray(_lanes(low, 4, 16) + 16 * _split(high, 1, 32))


def _q2_k(both: Array, codes: Array, scale: Array, offset: Array) -> Array:
    return np.asarray(_each(scale * (both % 16), 16) * _lanes(codes, 2, 32) - _each(offset * (both // 16), 16))


def _q3_k(high: Array, low: Array, local_low: Array, local_high: Array, scale: Array) -> Array:
    local = _lanes(local_low, 4, 8) + 16 * _lanes(local_high, 2, 4) - 32
    return np.asarray(_each(scale * local, 16) * (_lanes(low, 2, 32) + 4 * _lanes(high, 1, 32) - 4))


def _affine_k(scale: Array, offset: Array, packed: Array, codes: Array) -> Array:
    """Eight scales and offsets of six bits. The last four of each borrow the top two bits of the first four's bytes."""
    scales, offsets, nibbles = np.split(packed, 3, 1)
    scales = np.hstack([scales % 64, nibbles % 16 + scales // 64 * 16])
    offsets = np.hstack([offsets % 64, nibbles // 16 + offsets // 64 * 16])
    return np.asarray(_each(scale * scales, 32) * codes - _each(offset * offsets, 32))


def _q4_k(scale: Array, offset: Array, packed: Array, low: Array) -> Array:
    return _affine_k(scale, offset, packed, _lanes(low, 4, 32))


def _q5_k(scale: Array, offset: Array, packed: Array, high: Array, low: Array) -> Array:
    return _affine_k(scale, offset, packed, _lanes(low, 4, 32) + 16 * _lanes(high, 1, 32))


def _q6_k(low: Array, high: Array, local: Array, scale: Array) -> Array:
    return np.asarray(_each(scale * local, 16) * (_lanes(low, 4, 64) + 16 * _lanes(high, 2, 32) - 32))


def _iq2_xxs(scale: Array, words: Array) -> Array:
    indices, rest = _split(words[:, ::2], 8, 4), words[:, 1::2]
    sizes = _each(scale * (2 * (rest >> 28) + 1) / 8, 32) * _looked_up("iq2_xxs", indices)
    return np.asarray(sizes * _even_signs(_split(rest, 7, 4)))


def _iq2_xs(scale: Array, words: Array, local: Array) -> Array:
    sizes = _each(scale * (2 * _split(local, 4, 2) + 1) / 8, 16) * _looked_up("iq2_xs", words % 512)
    return np.asarray(sizes * _even_signs(words // 512))


def _iq2_s(scale: Array, low: Array, signs: Array, high: Array, local: Array) -> Array:
    values = _looked_up("iq2_s", low + 256 * _split(high, 2, 4))
    return np.asarray(_each(scale * (2 * _split(local, 4, 2) + 1) / 8, 16) * values * _signs(signs))


def _iq3_xxs(scale: Array, indices: Array, rest: Array) -> Array:
    sizes = _each(scale * (2 * (rest >> 28) + 1) / 4, 32) * _looked_up("iq3_xxs", indices)
    return np.asarray(sizes * _even_signs(_split(rest, 7, 4)))


def _iq3_s(scale: Array, low: Array, high: Array, signs: Array, local: Array) -> Array:
    values = _looked_up("iq3_s", low + 256 * _split(high, 1, 8))
    return np.asarray(_each(scale * (2 * _split(local, 4, 2) + 1), 32) * values * _signs(signs))


def _iq1_s(scale: Array, low: Array, rest: Array) -> Array:
    values = _looked_up("iq1_s", low + 256 * _split(rest, 3, 4)) + _each(1 / 8 - (rest >> 15) / 4, 32)
    return np.asarray(_each(scale * (2 * (rest >> 12 & 7) + 1), 32) * values)


def _iq1_m(low: Array, high: Array, words: Array) -> Array:
    """Its float16 scale is spread over the top nibbles of the four words."""
    scale = ((words >> 12) @ 16 ** np.arange(4)).astype(np.uint16).view(np.float16).astype(np.float64)[:, None]
    nibbles = _split(high, 4, 2)
    values = _looked_up("iq1_s", low + 256 * (nibbles % 8)) + _each(1 / 8 - nibbles // 8 / 4, 8)
    return np.asarray(_each(scale * (2 * _split(words, 3, 4) + 1), 16) * values)


def _iq4_xs(scale: Array, high: Array, low: Array, codes: Array) -> Array:
    local = _split(low, 4, 2) + 16 * _split(high, 2, 8) - 32
    return np.asarray(_each(scale * local, 32) * _NONLINEAR[_lanes(codes, 4, 16)])


def _tq1_0(first: Array, second: Array, third: Array, scale: Array) -> Array:
    """Each byte is a fraction of 256, whose leading digits in base 3 are the codes."""
    runs = [_flat(run[:, None] * 3 ** np.arange(n)[:, None]) for run, n in ((first, 5), (second, 5), (third, 4))]
    return np.asarray(scale * (np.hstack(runs) % 256 * 3 // 256 - 1))


def _nvfp4(scales: Array, codes: Array) -> Array:
    """The scales are float8 with no sign. Only the byte 127 stands for 0 in place of NaN."""
    exponent, mantissa = scales >> 3 & 15, scales & 7
    sizes = np.ldexp(mantissa + 8.0 * (exponent > 0), np.maximum(exponent, 1) - 10) * (scales != 127)
    return np.asarray(_each(sizes, 16) * _FLOAT4[_lanes(codes, 4, 8)])


_FORMATS = {
    "q4_0": _Format(32, "1f2 16u1", lambda scale, codes: scale * (_lanes(codes, 4, 16) - 8)),
    "q4_1": _Format(32, "1f2 1f2 16u1", lambda scale, offset, codes: scale * _lanes(codes, 4, 16) + offset),
    "q5_0": _Format(32, "1f2 1u4 16u1", lambda scale, high, low: scale * (_five_bits(high, low) - 16)),
    "q5_1": _Format(32, "1f2 1f2 1u4 16u1", lambda scale, offset, high, low: scale * _five_bits(high, low) + offset),
    "q8_0": _Format(32, "1f2 32i1", lambda scale, codes: scale * codes),
    "q8_1": _Format(32, "1f2 1f2 32i1", lambda scale, _sum, codes: scale * codes),
    "q2_k": _Format(256, "16u1 64u1 1f2 1f2", _q2_k),
    "q3_k": _Format(256, "32u1 64u1 8u1 4u1 1f2", _q3_k),
    "q4_k": _Format(256, "1f2 1f2 12u1 128u1", _q4_k),
    "q5_k": _Format(256, "1f2 1f2 12u1 32u1 128u1", _q5_k),
    "q6_k": _Format(256, "128u1 64u1 16i1 1f2", _q6_k),
    "q8_k": _Format(256, "1f4 256i1 16i2", lambda scale, codes, _sums: scale * codes),
    "iq2_xxs": _Format(256, "1f2 16u4", _iq2_xxs),
    "iq2_xs": _Format(256, "1f2 32u2 8u1", _iq2_xs),
    "iq2_s": _Format(256, "1f2 32u1 32u1 8u1 8u1", _iq2_s),
    "iq3_xxs": _Format(256, "1f2 64u1 8u4", _iq3_xxs),
    "iq3_s": _Format(256, "1f2 64u1 8u1 32u1 4u1", _iq3_s),
    "iq1_s": _Format(256, "1f2 32u1 8u2", _iq1_s),
    "iq1_m": _Format(256, "32u1 16u1 4u2", _iq1_m),
    "iq4_nl": _Format(32, "1f2 16u1", lambda scale, codes: scale * _NONLINEAR[_lanes(codes, 4, 16)]),
    "iq4_xs": _Format(256, "1f2 1u2 4u1 128u1", _iq4_xs),
    "tq1_0": _Format(256, "32u1 16u1 4u1 1f2", _tq1_0),
    "tq2_0": _Format(256, "64u1 1f2", lambda codes, scale: scale * (_lanes(codes, 2, 32) - 1)),
    "mxfp4": _Format(32, "1u1 16u1", lambda exponent, codes: np.ldexp(_FLOAT4[_lanes(codes, 4, 16)], exponent - 127)),
    "nvfp4": _Format(64, "4u1 32u1", _nvfp4),
    "q1_0": _Format(128, "1f2 16u1", lambda scale, codes: scale * -_signs(codes)),
    "q2_0": _Format(64, "1f2 16u1", lambda scale, codes: scale * (_split(codes, 2, 4) - 1)),
}


def _format(name: Operand) -> _Format:
    family, _, own = str(name).partition(":")
    if family != "gguf" or own not in _FORMATS:
        raise ValueError(f"ONNX has no packed format '{name}'")
    return _FORMATS[own]


def gguf_block(name: Operand) -> Array:
    """The elements and the bytes of one block."""
    return as_list([_format(name).elements, _format(name).size])


def gguf_decode(payload: Operand, name: Operand) -> Array:
    """A row of elements for each block."""
    format_ = _format(name)
    record = np.dtype([("", kind, (count,)) for count, kind in format_.fields])
    blocks = np.frombuffer(tensor(payload).astype(np.uint8).tobytes(), record)
    shape = bounded([len(blocks), format_.elements])
    if not len(blocks):
        return np.empty(shape)
    fields = [blocks[field] for field in record.names or ()]
    return format_.decode(*(field.astype(np.float64 if field.dtype.kind == "f" else np.int64) for field in fields))


KERNELS: dict[str, Callable[..., Operand]] = {"gguf_block": gguf_block, "gguf_decode": gguf_decode}
