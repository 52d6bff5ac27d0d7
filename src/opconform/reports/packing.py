"""The compact forms of the page's data. `web/scripts/packing.js` undoes each, and nothing is lost on the way."""

import json
import math
import re
import struct
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from opconform.results.lines import strict_json
from opconform.verdict.model import Allowed, Element, Number

_DECIMAL = re.compile(r"-?[0-9]{1,20}(\.[0-9]+)?(e[-+][0-9]{1,3})?")
_FLOATS = {"h": (2, 10, -14), "b": (2, 7, -126), "f": (4, 23, -126)}
"""By their letters, float16, bfloat16 and float32: the bytes, the bits of the fraction and the least exponent."""
_COMPACT = json.JSONEncoder(allow_nan=False, check_circular=False, separators=(",", ":"))


def compact_json(value: object) -> str:
    try:
        return _COMPACT.encode(value)
    except ValueError:
        return strict_json(value)


def steps(numbers: Iterable[int]) -> list[int]:
    """From each to the next. Those of cases that go together are small and alike."""
    return [later - earlier for earlier, later in pairwise([0, *numbers])]


def pooled(items: Iterable[Hashable | None]) -> tuple[list[Any], list[int]]:
    """The distinct items, and a pick for each item.

    A pick is 0 for None and 1 for the next new item. Any other is a move from the last item that was picked: 2 stays
    there, 3 and 4 go one back and one on, 5 and 6 two, and so on. So a stretch that comes again is all 4s.
    """
    places: dict[Hashable, int] = {}
    picks, last = [], 0
    for item in items:
        if item is None:
            picks.append(0)
        elif (place := places.get(item)) is None:
            last = places[item] = len(places)
            picks.append(1)
        else:
            picks.append(2 + 2 * (place - last) if place >= last else 1 + 2 * (last - place))
            last = place
    return list(places), picks


def packed_ids(ids: Sequence[str]) -> list[tuple[list[Any], list[int]]]:
    """Two pools: of the first three pieces, which are mostly the op, its version and the dtype, and of the rest."""
    ends = [len(case) - len(case.split("/", 3)[-1]) for case in ids]
    return [
        pooled(case[:end] for case, end in zip(ids, ends, strict=True)),
        pooled(case[end:] for case, end in zip(ids, ends, strict=True)),
    ]


def _float_bits(value: float, size: int, fraction: int, least: int) -> int:
    exponent = max(math.frexp(value)[1] - 1, least) if value else least
    magnitude = ((exponent - least) << fraction) + math.floor(math.ldexp(abs(value), fraction - exponent) + 0.5)
    return magnitude + ((math.copysign(1, value) < 0) << (8 * size - 1))


@lru_cache(maxsize=4096)
def _number(text: str, bits: str) -> str | tuple[str, str]:
    size = len(bits) // 2 - 1
    if _DECIMAL.fullmatch(text) and 1 <= size <= 8 and math.isfinite(value := float(text)):
        if text.removeprefix("-").isdecimal():
            readings = {str(size): int(text) % 256**size}
        elif size == 8:
            readings = {"d": int.from_bytes(struct.pack(">d", value))}
        else:
            readings = {letter: _float_bits(value, *form) for letter, form in _FLOATS.items() if form[0] == size}
        for letter, pattern in readings.items():
            if f"0x{pattern:0{2 * size}x}" == bits:
                return letter + text
    return text, bits


def packed_number(number: Number) -> str | tuple[str, str]:
    """Where its bits follow from its text, the text after a letter for a float's format or an integer's bytes."""
    return _number(number.text, number.bits)


def _trimmed(*fields: object) -> Sequence[object]:
    while fields[-1] is None:
        fields = fields[:-1]
    return fields


def _allowed(answers: Sequence[Allowed]) -> list[Sequence[object]]:
    return [
        _trimmed(*(end and packed_number(end) for end in (one.value, one.low, one.high)), one.readings or None)
        for one in answers
    ]


def packed_element(element: Element) -> Sequence[object]:
    inputs = {name: packed_number(number) for name, number in element.inputs.items()}
    expected, every = _allowed(element.expected), _allowed(element.all_allowed) or None
    rest = packed_number(element.actual), element.ulps, every == expected or every, element.omitted
    return _trimmed(element.run, element.index, inputs, expected, *rest)


def by_axis(points: Sequence[Sequence[float]]) -> list[Sequence[float]]:
    """A curve's inputs, then its errors and so on. Backends share the inputs."""
    return list(zip(*points, strict=True))
