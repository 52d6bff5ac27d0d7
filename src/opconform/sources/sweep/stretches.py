"""Finds the stretches of input over which an op is known to be either the identity or a constant.

Take a spec that only compares its input with fixed numbers, and selects. Between two of those numbers every
comparison comes out the same, so each combination of readings gives either the input itself or one number. If a
backend's output is likewise one of the two, the oracle's verdict on a sample holds for the whole stretch.
Anything that is not plainly of this kind has no stretches, and goes to the oracle element by element.
"""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from opconform.sources.catalogue.plan import Plan
from opconform.spec.expression import EXACT, silently
from opconform.spec.operators import Operand
from opconform.spec.spec import as_operand, dtype_of
from opconform.spec.tree import Apply, Comparisons, Conditional, Logical, Name, Term

_SELECTING = ("where", "maximum", "minimum", "isnan", "isinf", "isfinite", "not")
_MOST_VALUES = 256


class _NotSelecting(Exception):
    pass


class _Analysis:
    def __init__(self, plan: Plan, varying: str) -> None:
        spec, self.varying = plan.spec, varying
        self.corners = [corner for corner in spec.file.corners.values() if corner.applies_to(plan.version)]
        readings = [reading for corner in self.corners for reading in corner.readings.values()]
        self.ranged = {name for reading in readings for name in reading.between}
        self.definitions = defaultdict(
            list, {name: [definition.tree] for name, definition in spec.file.meaning.items()}
        )
        for reading in readings:
            for name, replacement in reading.set.items():
                self.definitions[name].append(replacement.tree)
        given = plan.parameters | spec.attribute_operands(plan.version, plan.types, plan.parameters)
        self.known: dict[str, Operand] = {**dict.fromkeys((*spec.file.inputs, *spec.file.attributes)), **plan.types}
        self.known |= {name: as_operand(value) for name, value in (given | {"version": plan.version}).items()}
        self.dependent = {varying}
        for _ in self.definitions:
            self.dependent |= {name for name, terms in self.definitions.items() if any(map(self._depends, terms))}
        self._visited: set[str] = set()

    def _depends(self, term: Term) -> bool:
        return not self.dependent.isdisjoint(term.names)

    def _values(self, term: Term, within: tuple[str, ...] = ()) -> list[Operand]:
        """All that a term without the input can be, under any readings."""
        choices = {}
        for name in term.names:
            if name in within or name in self.ranged or not (name in self.known or name in self.definitions):
                raise _NotSelecting
            defined = (
                value
                for definition in self.definitions.get(name, ())
                for value in self._values(definition, (*within, name))
            )
            choices[name] = [self.known[name]] if name in self.known else list(defined)
        if math.prod(map(len, choices.values())) > _MOST_VALUES:
            raise _NotSelecting
        return [
            term.evaluate(dict(zip(choices, chosen, strict=True)).__getitem__, EXACT)
            for chosen in product(*choices.values())
        ]

    def of_name(self, name: str) -> Iterator[Operand]:
        if name in self.ranged:
            raise _NotSelecting
        if name != self.varying and name not in self._visited:
            self._visited.add(name)
            for definition in self.definitions[name]:
                yield from self.met(definition)

    def met(self, term: Term) -> Iterator[Operand]:
        """The fixed values that the input may be compared with or replaced by."""
        selects = isinstance(term, Apply) and term.function in _SELECTING
        if not self._depends(term):
            yield from self._values(term)
        elif isinstance(term, Name):
            yield from self.of_name(term.name)
        elif selects or isinstance(term, Comparisons | Logical | Conditional):
            for part in term.parts:
                yield from self.met(part)
        else:
            raise _NotSelecting

    def breakpoints(self, output: str) -> list[float]:
        met = list(self.of_name(output))
        for corner in self.corners:
            if self._depends(corner.when.tree):
                met += self.met(corner.when.tree)
        # A condition used as a number is 0 or 1.
        points: set[float] = {-math.inf, 0, 1, math.inf}
        for value in met:
            if value is not None and not isinstance(value, str):
                if value.size != 1:
                    raise _NotSelecting
                points.add(value.item())
        return sorted(point for point in points if not math.isnan(point))


class Stretches:
    def __init__(self, plan: Plan, varying: str) -> None:
        self._points: list[float] = []
        file = plan.spec.file
        (output, type_name), *others = file.outputs.items()
        same_dtype = dtype_of(type_name, plan.types) == dtype_of(file.inputs[varying].type, plan.types)
        if same_dtype and not (others or plan.spec.tolerance or plan.spec.variadic):
            try:
                with silently():
                    self._points = _Analysis(plan, varying).breakpoints(output)
            except (_NotSelecting, TypeError, ValueError, ArithmeticError, IndexError):
                return

    def holding(self, one: float, other: float) -> int | None:
        """The number of the stretch that holds both values and all between them, if one does."""
        if not self._points or math.isnan(one) or math.isnan(other):
            return None
        stretch = bisect_left(self._points, min(one, other))
        return stretch if stretch == bisect_right(self._points, max(one, other)) else None
