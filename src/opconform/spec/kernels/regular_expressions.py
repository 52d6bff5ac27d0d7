"""Full matches in the common part of RE2's syntax. Python's `re` differs on `$` and `\\s`, and can take for ever."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_letters, digits, punctuation

import numpy as np

from opconform import strings
from opconform.adapter import Array
from opconform.spec.kernels.words import written
from opconform.spec.operators import Operand, tensor

Test = Callable[[str], bool]
Step = Callable[[str, set[int]], set[int]]
"""From the places in a text at which a part of a pattern may start, to those at which it may end."""

_WORD = ascii_letters + digits + "_"
_CLASSES = {"d": digits, "w": _WORD, "s": " \t\n\f\r"}
_CONTROLS = {"a": "\a", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_REPEATS = {"*": (0, sys.maxsize), "+": (1, sys.maxsize), "?": (0, 1)}
_MOST_REPEATS = 1_000  # RE2's limit, which nested repeats share
_DEEPEST = 20


class _Unknown(Exception):
    """The pattern is invalid, or uses syntax that is not read here."""


def _at_boundary(text: str, place: int) -> bool:
    return (place > 0 and text[place - 1] in _WORD) != (place < len(text) and text[place] in _WORD)


_ANCHORS: dict[str, Callable[[str, int], bool]] = {
    **dict.fromkeys(("^", r"\A"), lambda _, place: place == 0),
    **dict.fromkeys(("$", r"\z"), lambda text, place: place == len(text)),
    r"\b": _at_boundary,
    r"\B": lambda text, place: not _at_boundary(text, place),
}


def _repeated(step: Step, least: int, greatest: int) -> Step:
    def apply(text: str, places: set[int]) -> set[int]:
        for _ in range(least):
            places = step(text, places)
        reached = set(places)
        for _ in range(least, greatest):
            if not (places := step(text, places) - reached):
                break
            reached |= places
        return reached

    return apply


def _in_turn(steps: list[Step]) -> Step:
    def apply(text: str, places: set[int]) -> set[int]:
        for step in steps:
            places = step(text, places)
        return places

    return apply


class _Parser:
    def __init__(self, pattern: str) -> None:
        self._rest = pattern
        flags = self._take(r"\(\?[is]+\)")
        self.folds, self._dot_takes_newline = "i" in flags, "s" in flags
        self._most_repeats = 1
        """Of the parts read so far in the current group, the greatest product of nested counts."""

    def _take(self, token: str) -> str:
        found = re.match(token, self._rest, re.DOTALL)
        self._rest = self._rest[found.end() if found else 0 :]
        return found[0] if found else ""

    def whole(self) -> Step:
        step = self._alternatives(0)
        if self._rest:
            raise _Unknown
        return step

    def _alternatives(self, depth: int) -> Step:
        options: list[list[Step]] = [[]]
        while self._rest[:1] not in ("", ")"):
            if self._take(r"\|"):
                options.append([])
            else:
                options[-1].append(self._piece(depth))
        steps = list(map(_in_turn, options))
        return lambda text, places: set().union(*(step(text, places) for step in steps))

    def _piece(self, depth: int) -> Step:
        if anchor := self._take(r"[$^]|\\[AzbB]"):
            return lambda text, places: {place for place in places if _ANCHORS[anchor](text, place)}
        before, self._most_repeats = self._most_repeats, 1
        step = self._atom(depth)
        if repeat := self._take(r"[*+?]|\{(0|[1-9][0-9]{0,3})(,(0|[1-9][0-9]{0,3})?)?\}"):
            counts = [int(count) for count in re.findall("[0-9]+", repeat)]
            least, greatest = _REPEATS.get(repeat) or (counts[0], sys.maxsize if ",}" in repeat else counts[-1])
            self._most_repeats *= max([1, *counts])
            if least > greatest or self._most_repeats > _MOST_REPEATS:
                raise _Unknown
            self._take(r"\?")  # a lazy repeat matches the same whole texts
            step = _repeated(step, least, greatest)
        self._most_repeats = max(before, self._most_repeats)
        return step

    def _atom(self, depth: int) -> Step:
        if self._take(r"\((\?:)?"):
            if depth == _DEEPEST:
                raise _Unknown
            step = self._alternatives(depth + 1)
            if not self._take(r"\)"):
                raise _Unknown
            return step
        test = self._single()
        return lambda text, places: {place + 1 for place in places if place < len(text) and test(text[place])}

    def _single(self) -> Test:
        if self._take(r"\."):
            return lambda character: self._dot_takes_newline or character != "\n"
        if opening := self._take(r"\[\^?"):
            tests = [self._member()]
            while not self._take(r"\]"):
                tests.append(self._member())
            return lambda character: any(test(character) for test in tests) != (opening == "[^")
        if named := self._named_class():
            return named
        literal = self._literal(r"[^\\*+?{}\]]")
        return self._between(literal, literal)

    def _named_class(self) -> Test | None:
        name = self._take(r"\\[dDwWsS]")[1:]
        return (lambda character: (character in _CLASSES[name.lower()]) == name.islower()) if name else None

    def _member(self) -> Test:
        if named := self._named_class():
            return named
        first = self._literal(r"[^\\\[\]-]|-(?=\])")
        last = self._literal(r"[^\\\[\]-]") if self._take(r"-(?!\])") else first
        if first > last:
            raise _Unknown
        return self._between(first, last)

    def _between(self, first: str, last: str) -> Test:
        if self.folds and not last.isascii():
            raise _Unknown
        return lambda character: first <= character <= last or (self.folds and first <= character.swapcase() <= last)

    def _literal(self, unescaped: str) -> str:
        if code := self._take(r"\\x[0-9A-Fa-f]{2}"):
            return chr(int(code[2:], 16))
        if escape := self._take(rf"\\[afnrtv{re.escape(punctuation)}]"):
            return _CONTROLS.get(escape[1], escape[1])
        if not (character := self._take(unescaped)):
            raise _Unknown
        return character


@dataclass(frozen=True)
class _Pattern:
    step: Step
    only_ascii: bool
    """RE2 folds case by tables of its own, and looks for `\\B` between the bytes of a character too."""

    def decides(self, text: str) -> bool:
        return text.isascii() or not (self.only_ascii or re.search("[\ud800-\udfff]", text))

    def matches(self, text: str) -> bool:
        return len(text) in self.step(text, {0})


@lru_cache(maxsize=64)
def _compiled(pattern: str) -> _Pattern | None:
    parser = _Parser(pattern)
    try:
        return _Pattern(parser.whole(), parser.folds or r"\B" in pattern)
    except _Unknown:
        return None


def _on_each(question: Callable[[_Pattern, str], bool]) -> Callable[[Operand, Operand], Array]:
    def apply(x: Operand, pattern: Operand) -> Array:
        compiled = _compiled(written(pattern))
        return strings.each(lambda text: compiled is not None and question(compiled, text), tensor(x), bool)

    return apply


KERNELS: dict[str, Callable[..., Operand]] = {
    "is_common_regex": lambda pattern: np.asarray(_compiled(written(pattern)) is not None),
    "regex_decides": _on_each(_Pattern.decides),
    "full_match": _on_each(_Pattern.matches),
}
