"""Tensors of strings, as the engine holds them: each element is a handle, an integer that stands for one text.

So they have a fixed width, and whatever moves or compares integers does the same for strings. Equal handles mean equal
texts. Only the process that made a handle knows its text, so files and workers get the texts themselves.
"""

import hashlib
import re
import struct
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from opconform.adapter import STRING, Array, as_texts

HANDLE_BITS = 52
"""float64 holds every handle exactly, as intervals need."""
STORAGE = np.dtype([(STRING, "u8")])

_SHOWN = 60
_LENGTH = struct.Struct("<Q")

# numpy's zeros and ones are strings too.
_texts = {0: "", 1: "1"}
_handles = {text: handle for handle, text in _texts.items()}


def utf8(text: str) -> bytes:
    """One to one, even for the surrogates that stand for a backend's invalid bytes."""
    return text.encode(errors="surrogatepass")


def handle_of(text: str) -> int:
    if text not in _handles:
        # From a hash, so that nothing depends on the order in which a process met its texts.
        handle = int.from_bytes(hashlib.sha256(utf8(text)).digest()[:8], "little") % 2**HANDLE_BITS
        while _texts.setdefault(handle, text) != text:
            handle = (handle + 1) % 2**HANDLE_BITS
        _handles[text] = handle
    return _handles[text]


def handles(texts: Iterable[str]) -> Array:
    """A list of them, as expressions see strings."""
    return np.array([handle_of(text) for text in texts], np.int64)


def texts_met() -> list[str]:
    """All that have a handle. A process that is given them in this order gives them the same handles."""
    return list(_handles)


def are_handles(values: Array) -> Array:
    return np.array([value in _texts for value in values.ravel().tolist()], bool).reshape(values.shape)


def texts_in(array: Array) -> list[str]:
    """In row-major order, from a stored tensor or from the handles of an expression."""
    try:
        return [_texts[handle] for handle in array.astype(np.int64).ravel().tolist()]
    except KeyError:
        raise TypeError("a number stands where a string is needed") from None


def each(function: Callable[[str], Any], array: Array, dtype: type) -> Array:
    """The function of each element's text."""
    return np.array(list(map(function, texts_in(array))), dtype).reshape(array.shape)


def stored(array: Array) -> Array:
    """An array from outside, with handles in place of its texts. Any other comes back as it is."""
    texts = as_texts(array)
    return array if texts is None else handles(texts.flat).reshape(array.shape).astype(STORAGE)


def plain(array: Array) -> Array:
    """The inverse of `stored`: an array of `str` objects, as ONNX and adapters take it."""
    return each(str, array, object) if array.dtype.names and array.dtype == STORAGE else array


def to_bytes(array: Array) -> bytes:
    """Each element's length in 8 bytes, little-endian, and then its UTF-8. Digests and certificates store this."""
    return b"".join(_LENGTH.pack(len(data)) + data for data in map(utf8, texts_in(array)))


def from_bytes(data: bytes, shape: tuple[int, ...]) -> Array:
    """The inverse of `to_bytes`. Raises ValueError unless the bytes are exactly such a tensor."""
    texts, start = [], 0
    while start + _LENGTH.size <= len(data):
        (length,), start = _LENGTH.unpack_from(data, start), start + _LENGTH.size
        texts.append(data[start : start + length].decode(errors="surrogatepass"))
        start += length
    if start != len(data):
        raise ValueError("the last string is cut short")
    return handles(texts).reshape(shape).astype(STORAGE)


def quoted(text: str) -> str:
    """As a Python literal, for people. A run of spaces is spelled out, since HTML and Markdown would show only one."""
    if len(text) > _SHOWN:  # the digest tells apart two that differ only in the part left out
        ends, digest = (text[: _SHOWN // 3], text[-_SHOWN // 3 :]), hashlib.sha256(utf8(text)).hexdigest()[:8]
        return f"{'...'.join(map(quoted, ends))} ({len(text):,} characters, digest {digest})"
    return re.sub("(?<= ) ", r"\\x20", repr(text))
