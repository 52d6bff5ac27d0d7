"""Kernels that split strings, change their case, and count n-grams."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np

from opconform import strings
from opconform.adapter import Array
from opconform.spec.operators import Operand, tensor
from opconform.spec.primitives import as_list, bounded, integer, integers

_WHITESPACE = " \t\n\v\f\r"
_GAP = re.compile(f"[{_WHITESPACE}]+")
# Latin-1, Latin Extended-A, and the letters of modern Greek and Russian, whose pairs no version of Unicode has changed.
_SETTLED_ALPHABETS = (range(0x180), range(0x386, 0x3CF), range(0x400, 0x460))
_DOTTED, _SIGMAS = "iI", "\u03a3\u03c2\u03c3"


def written(operand: Operand) -> str:
    if not isinstance(operand, str):
        raise TypeError("text in quotes, or a string attribute, is needed")
    return operand


def _parts(text: str, delimiter: str, most: int) -> list[str]:
    if delimiter:
        return text.split(delimiter, most)
    parts, rest = list[str](), text.lstrip(_WHITESPACE)
    while len(parts) != most and (gap := _GAP.search(rest)):
        parts.append(rest[: gap.start()])
        rest = rest[gap.end() :]
    return [*parts, rest] if rest else parts


def _rows(x: Operand, delimiter: Operand, most: Operand) -> list[list[str]]:
    return [_parts(text, written(delimiter), integer(most)) for text in strings.texts_in(tensor(x))]


def substrings(x: Operand, delimiter: Operand, most: Operand) -> Array:
    """The parts of each string along a new last axis, padded with empty ones. A negative `most` sets no limit."""
    rows = _rows(x, delimiter, most)
    shape = bounded([*tensor(x).shape, max(map(len, rows), default=0)])
    return strings.handles(part for row in rows for part in row + [""] * (shape[-1] - len(row))).reshape(shape)


def substring_counts(x: Operand, delimiter: Operand, most: Operand) -> Array:
    return as_list(list(map(len, _rows(x, delimiter, most)))).reshape(tensor(x).shape)


def _mapped(function: Callable[[str], str]) -> Callable[[Operand], Array]:
    return lambda x: strings.each(lambda text: strings.handle_of(function(text)), tensor(x), np.int64)


def _has_doubtful_space(text: str) -> bool:
    return any(character.isspace() and character not in _WHITESPACE for character in text)


@cache
def _has_settled_case(character: str, english: bool) -> bool:
    """Whether the C library, ICU and Python all map it alike: to itself, or to one partner and back."""
    if character.isascii():
        return english or character not in _DOTTED
    lower, upper = character.lower(), character.upper()
    if lower == upper:  # a later version of Unicode may give a case to a small letter, or to a free code point
        return unicodedata.category(character) not in ("Ll", "Lu", "Lt", "Cn", "Cs", "Mn")
    paired = len(lower) == len(upper) == 1 and (lower.upper(), upper.lower()) == (upper, lower)
    known = any(ord(character) in alphabet for alphabet in _SETTLED_ALPHABETS)
    return english and known and paired and character in (lower, upper) and character not in _SIGMAS


def has_settled_case(x: Operand, locale: Operand) -> Array:
    english = re.match(r"en[_-]US\b", written(locale)) is not None
    return strings.each(lambda text: all(_has_settled_case(letter, english) for letter in text), tensor(x), bool)


def _pool_grams(pool: list[int], starts: list[int]) -> list[tuple[int, ...]]:
    sections = enumerate(pairwise([*starts, len(pool)]), 1)
    return [tuple(pool[at : at + n]) for n, (start, stop) in sections for at in range(start, stop, n)]


def repeats_a_gram(pool: Operand, starts: Operand) -> Array:
    grams = _pool_grams(integers(pool), integers(starts))
    return np.asarray(len(set(grams)) < len(grams))


def gram_counts(rows: Operand, pool: Operand, starts: Operand, lengths: Operand, skips: Operand) -> Array:
    """For each row of a matrix, how often each n-gram of the pool occurs. `lengths` are the least and greatest n."""
    grams, (least, greatest) = _pool_grams(integers(pool), integers(starts)), integers(lengths)
    counts = np.zeros(bounded([len(tensor(rows)), len(grams)]), np.int64)
    for place, row in enumerate(tensor(rows).tolist()):
        seen = Counter[tuple[int, ...]]()
        for n in {len(gram) for gram in grams if least <= len(gram) <= greatest}:
            # A single item skips nothing, so it counts once.
            for stride in range(1, 2 if n == 1 else min(integer(skips) + 2, len(row))):
                seen.update(zip(*(row[item * stride :] for item in range(n)), strict=False))
        counts[place] = [seen[gram] for gram in grams]
    return counts


KERNELS: dict[str, Callable[..., Operand]] = {
    "substrings": substrings,
    "substring_counts": substring_counts,
    "trimmed": _mapped(lambda text: text.strip(_WHITESPACE)),
    "has_doubtful_space": lambda x: strings.each(_has_doubtful_space, tensor(x), bool),
    "lowercase": _mapped(str.lower),
    "uppercase": _mapped(str.upper),
    "has_settled_case": has_settled_case,
    "is_among": lambda x, listed: np.isin(tensor(x), tensor(listed)),
    "repeats_a_gram": repeats_a_gram,
    "gram_counts": gram_counts,
}
