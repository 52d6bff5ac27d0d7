"""Remembers the values of expressions that read only small things: types, attributes, shapes and short lists.

Most of a spec is of that kind, and is asked again for each run and reading of a case, after the case was built with it.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import Any

import numpy as np

from opconform.oracle.interval import Interval
from opconform.spec.expression import Expression
from opconform.spec.operators import Several
from opconform.spec.spec import Spec
from opconform.spec.tree import Apply, Name, SpecCall, Term

_LONGEST_LIST = 16
_MOST_KEPT = 2**13  # values
_VALUE, _SHAPE, _PRESENCE = "=", "#", "?"
_ASPECTS = {
    **dict.fromkeys(("shape", "rank", "count", "length", "ranks", "shapes"), _SHAPE),
    **dict.fromkeys(("present", "absent"), _PRESENCE),
}
_TOO_MUCH = object()
_kept: dict[object, Any] = {}

_Read = str
"""The sign of an aspect, and then a name."""


@dataclass(frozen=True, eq=False)
class _Sources:
    """All on which an expression depends, directly or through definitions."""

    reads: frozenset[_Read]
    definitions: frozenset[str]
    pick: Callable[[Mapping[_Read, object]], tuple[object, ...]]
    """Takes the facts of those reads."""


def _is_small(value: Any) -> bool:
    if type(value) is np.ndarray:
        return value.size <= (_LONGEST_LIST if value.ndim == 1 else 1) and not value.dtype.hasobject
    if isinstance(value, tuple):
        return len(value) <= _LONGEST_LIST and all(type(item) in (str, int) for item in value)
    return value is None or isinstance(value, str)


def _fact(aspect: str, value: Any) -> object:
    """Equal only for operands that are the same in this aspect."""
    if value is None or type(value) is str:
        return value
    if aspect == _PRESENCE:
        return type(value)
    if aspect == _SHAPE and isinstance(value, (np.ndarray, Interval)):
        return type(value), value.shape
    if aspect == _SHAPE and isinstance(value, Several):
        members = [_fact(aspect, member) for member in value]
        return _TOO_MUCH if _TOO_MUCH in members else tuple(members)
    if not _is_small(value):
        return _TOO_MUCH
    return (value.dtype, value.shape, value.tobytes()) if type(value) is np.ndarray else value


class _SpecSources(dict[Expression, _Sources | None]):
    """The sources of each expression. None for one that calls a spec or gives itself room: its arithmetic matters."""

    def __init__(self, meaning: Mapping[str, Expression]) -> None:
        self.meaning = meaning

    def __missing__(self, expression: Expression) -> _Sources | None:
        reads, definitions = set[_Read](), set[str]()
        for read in self._reads(expression.tree):
            if read is not None and read[1:] not in self.meaning:
                reads.add(read)
            elif read is not None and (inner := self[self.meaning[read[1:]]]):
                reads.update(inner.reads)
                definitions.update([read[1:], *inner.definitions])
            else:
                return self.setdefault(expression, None)
        pick = itemgetter(*sorted(reads)) if len(reads) > 1 else lambda facts: tuple(map(facts.__getitem__, reads))
        return self.setdefault(expression, _Sources(frozenset(reads), frozenset(definitions), pick))

    def _reads(self, term: Term, aspect: str = _VALUE) -> Iterator[_Read | None]:
        function = term.function if isinstance(term, Apply) else ""
        if isinstance(term, Name):
            yield aspect + term.name
        elif isinstance(term, SpecCall) or function == "within":
            yield None
        for part in term.parts:
            yield from self._reads(part, _ASPECTS.get(function, _VALUE))


@lru_cache(maxsize=512)
def _sources_in(spec: Spec) -> _SpecSources:
    return _SpecSources(spec.file.meaning)


class Recall(dict[_Read, object]):
    """The memory, for a spec and one set of operands. It holds the facts about them that have been read."""

    def __init__(self, spec: Spec, known: Mapping[str, Any]) -> None:
        self._known, self._sources = known, _sources_in(spec)

    def __missing__(self, read: _Read) -> object:
        name = read[1:]
        fact = self[read] = _fact(read[0], self._known[name]) if name in self._known else _TOO_MUCH
        return fact

    def key(self, expression: Expression, check: object, replaced: frozenset[str]) -> object | None:
        """None if it reads something large, or one of the definitions that a reading has `replaced`."""
        sources = self._sources[expression]
        if sources is None or (replaced and not replaced.isdisjoint(sources.definitions)):
            return None
        facts = sources.pick(self)
        return None if _TOO_MUCH in facts else (sources, check, facts)

    kept = _kept.get
    """The value under a key, or None."""

    @staticmethod
    def keep(key: object, value: Any) -> None:
        if not _is_small(value):
            return
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        if type(value) is np.ndarray:
            value = value.copy()  # it may be a view of an operand
            value.flags.writeable = False
        _kept[key] = value
