"""Kernels for Pack and Unpack. Each works along the last axis."""

from collections.abc import Callable

import numpy as np

from opconform.adapter import Array
from opconform.spec.operators import Operand, tensor
from opconform.spec.primitives import bounded, integer

_GREATEST_INDEX = 2**63 - 1


def group_width(radix: Operand, group: Operand) -> Array:
    """The bits that hold the index of a group of codes."""
    base, size = integer(radix), integer(group)
    if not (2 <= base <= 256 and 1 <= size < 63 and base**size <= _GREATEST_INDEX):
        raise ValueError(f"a radix is from 2 to 256, and {base} to the power {size} must be a positive int64")
    return np.asarray((base**size - 1).bit_length())


def _in_groups(items: Array, size: int) -> Array:
    """With a new last axis. Zeros fill the last group."""
    count = -(-items.shape[-1] // size)
    filled = np.pad(items, [(0, 0)] * (items.ndim - 1) + [(0, count * size - items.shape[-1])])
    return filled.reshape(*items.shape[:-1], count, size)


def _recut(fields: Array, width: int, new_width: int) -> Array:
    """Joins fields into one stream of bits, the least significant first, and cuts it into fields of another width."""
    shape = bounded([*fields.shape[:-1], fields.shape[-1] * width])
    octets = np.ascontiguousarray(fields, "<u8")[..., None].view(np.uint8)
    stream = np.unpackbits(octets, -1, width, "little").reshape(shape)
    octets = np.packbits(_in_groups(stream, new_width), -1, "little").astype(np.int64)
    return np.asarray(octets @ 256 ** np.arange(octets.shape[-1]))


def pack_codes(codes: Operand, radix: Operand, group: Operand, word_bits: Operand) -> Array:
    width = int(group_width(radix, group))
    indices = _in_groups(tensor(codes), integer(group)) @ integer(radix) ** np.arange(integer(group))
    return _recut(indices, width, integer(word_bits))


def unpack_codes(words: Operand, radix: Operand, group: Operand, word_bits: Operand, count: Operand) -> Array:
    """All the digits of the groups that hold `count` codes. An index that is too large gives a digit that is too."""
    base, size = integer(radix), integer(group)
    groups = -(-integer(count) // size)
    indices = _recut(tensor(words), integer(word_bits), int(group_width(radix, group)))[..., :groups]
    digits = indices[..., None] // base ** np.arange(size)
    digits[..., :-1] %= base
    return np.asarray(digits.reshape(*indices.shape[:-1], groups * size))


KERNELS: dict[str, Callable[..., Operand]] = {
    "group_width": group_width,
    "pack_codes": pack_codes,
    "unpack_codes": unpack_codes,
}
