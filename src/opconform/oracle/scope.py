"""The names of a spec under some readings, and every combination of readings that the operands reach."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from opconform.adapter import Array
from opconform.oracle.answer import Choice
from opconform.oracle.interval import checked_condition, possibly, surely
from opconform.oracle.recall import Recall
from opconform.spec.expression import Expression, ExpressionError
from opconform.spec.model import Corner, Reading
from opconform.spec.numbers import holds_everywhere, holds_somewhere
from opconform.spec.operators import tensor
from opconform.spec.spec import Spec
from opconform.spec.tree import Arithmetic


class Applied(NamedTuple):
    """A reading that is in force where its corner's condition holds."""

    choice: Choice
    reading: Reading
    corner: Corner
    mask: Any
    """A tensor of bools, or of intervals where the condition may go either way."""


class Scope:
    """Gives the value of a name. Definitions are evaluated when first needed, and once."""

    def __init__(
        self,
        known: Mapping[str, Any],
        meaning: Mapping[str, Expression],
        arithmetic: Arithmetic,
        applied: tuple[Applied, ...] = (),
        recall: Recall | None = None,
    ) -> None:
        self.known, self.meaning, self.arithmetic, self.applied = known, meaning, arithmetic, applied
        self._values = dict(known)
        self._recall = recall
        self._replaced = frozenset[str]()
        """The definitions that `under` has set."""

    def __call__(self, name: str) -> Any:
        values = self._values
        if name not in values:
            values[name] = self._define(name, len(self.applied)) if self.applied else self.value(self.meaning[name])
        return values[name]

    def value(self, expression: Expression, check: Callable[[Any], Any] | None = None) -> Any:
        """As `Expression.evaluate`. It may be shared, so do not change it."""
        recall = self._recall
        if recall is None or (key := recall.key(expression, check, self._replaced)) is None:
            return expression.evaluate(self, self.arithmetic, check)
        if (value := recall.kept(key)) is None:
            recall.keep(key, value := expression.evaluate(self, self.arithmetic, check))
        return value

    def result(self, name: str) -> Any:
        """A definition that must be a tensor."""
        try:
            return tensor(self(name))
        except TypeError as error:
            raise ExpressionError(str(error), self.meaning[name]) from None

    def tensor(self, expression: Expression) -> Any:
        return self.value(expression, tensor)

    def condition(self, expression: Expression) -> Any:
        return self.value(expression, checked_condition)

    def under(self, applied: Applied) -> "Scope":
        scope = Scope(self.known, self.meaning, self.arithmetic, (*self.applied, applied), self._recall)
        scope._replaced = self._replaced.union(applied.reading.set)
        if not applied.reading.set:
            scope._values = self._values
        return scope

    def under_readings_of(self, other: "Scope") -> "Scope":
        """With the same readings in force, each where its corner holds for this scope's own operands."""
        scope = self
        for applied in other.applied:
            scope = scope.under(applied._replace(mask=scope.condition(applied.corner.when)))
        return scope

    def _define(self, name: str, depth: int) -> Any:
        """The name's value under the first `depth` readings. The last that sets it wins."""
        for index in reversed(range(depth)):
            _, reading, _, mask = self.applied[index]
            if name in reading.set:
                break
        else:
            return self.value(self.meaning[name])
        # In its own replacement, a name means what it was before.
        replacement = reading.set[name]

        def earlier() -> Any:
            if (key := f"{name} before {index}") not in self._values:
                self._values[key] = self._define(name, index)
            return self._values[key]

        value = replacement.evaluate(lambda other: earlier() if other == name else self(other), self.arithmetic)
        try:
            if holds_everywhere(surely(mask)):
                return value
            return self.arithmetic.apply("where", [mask, value, earlier()])
        except TypeError as error:
            raise ExpressionError(str(error), replacement) from None


@cache
def corners_for(spec: Spec, version: int, results: tuple[str, ...]) -> list[tuple[str, Corner]]:
    """The corners that can bear on these results, so that a gradient's corners leave the rest alone."""
    file = spec.file
    corners = [(name, corner) for name, corner in file.corners.items() if corner.applies_to(version)]
    needed, pending = set[str](), list(results)
    while pending:
        if (name := pending.pop()) in needed or name not in file.meaning:
            continue
        needed.add(name)
        pending += file.meaning[name].names
        for _, corner in corners:
            pending += [n for r in corner.readings.values() if name in r.set for n in r.set[name].names]

    def bears(corner: Corner) -> bool:
        touched = {name for r in corner.readings.values() for name in (*r.set, *r.between, *r.types)}
        return not touched or not touched.isdisjoint(needed)

    return [(name, corner) for name, corner in corners if bears(corner)]


def branches(scope: Scope, corners: Sequence[tuple[str, Corner]], version: int) -> Iterator[Scope]:
    """The scope under each combination of readings, for the corners that some element may reach."""
    for index, (name, corner) in enumerate(corners):
        mask: Array = scope.condition(corner.when)
        if not holds_somewhere(possibly(mask)):
            continue
        if readings := {label: reading for label, reading in corner.readings.items() if reading.applies_to(version)}:
            for label, reading in readings.items():
                applied = Applied(Choice(name, label), reading, corner, mask)
                yield from branches(scope.under(applied), corners[index + 1 :], version)
            return
    yield scope
