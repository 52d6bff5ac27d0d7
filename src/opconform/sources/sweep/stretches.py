"""Finds the stretches of input over which an op is known to be either the identity or a constant.

Take a spec that only compares its input with fixed numbers, and selects. Between two of those numbers every
comparison comes out the same, so each combination of readings gives either the input itself or one number. If a
backend's output is likewise one of the two, the oracle's verdict on a sample holds for the whole stretch.
Anything that is not plainly of this kind has no stretches, and goes to the oracle element by element.
"""

import ast
import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from opconform.sources.catalogue.plan import Plan
from opconform.spec.expression import Expression, ExpressionError
from opconform.spec.operators import Operand
from opconform.spec.spec import as_operand, dtype_of

_SELECTING = ("where", "maximum", "minimum", "isnan", "isinf", "isfinite")
_MOST_VALUES = 256


class _NotSelecting(Exception):
    pass


def _tree(expression: Expression) -> ast.expr:
    return ast.parse(expression.text, mode="eval").body


class _Analysis:
    def __init__(self, plan: Plan, varying: str) -> None:
        spec, self.varying = plan.spec, varying
        self.corners = [corner for corner in spec.file.corners.values() if corner.applies_to(plan.version)]
        readings = [reading for corner in self.corners for reading in corner.readings.values()]
        self.ranged = {name for reading in readings for name in reading.between}
        self.definitions = defaultdict(list, {name: [definition] for name, definition in spec.file.meaning.items()})
        for reading in readings:
            for name, replacement in reading.set.items():
                self.definitions[name].append(replacement)
        given = plan.parameters | spec.attribute_operands(plan.version, plan.types, plan.parameters)
        self.known: dict[str, Operand] = {**dict.fromkeys((*spec.file.inputs, *spec.file.attributes)), **plan.types}
        self.known |= {name: as_operand(value) for name, value in (given | {"version": plan.version}).items()}
        self.dependent = {varying}
        for _ in self.definitions:
            self.dependent |= {name for name, all_ in self.definitions.items() if any(map(self._depends, all_))}
        self._visited: set[str] = set()

    def _depends(self, expression: Expression) -> bool:
        return not self.dependent.isdisjoint(expression.names)

    def _values(self, expression: Expression, within: tuple[str, ...] = ()) -> list[Operand]:
        """All that an expression without the input can be, under any readings."""
        choices = {}
        for name in expression.names:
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
            expression.evaluate(dict(zip(choices, chosen, strict=True)).__getitem__)
            for chosen in product(*choices.values())
        ]

    def of_name(self, name: str) -> Iterator[Operand]:
        if name in self.ranged:
            raise _NotSelecting
        if name != self.varying and name not in self._visited:
            self._visited.add(name)
            for definition in self.definitions[name]:
                yield from self.met(_tree(definition))

    def met(self, node: ast.expr) -> Iterator[Operand]:
        """The fixed values that the input may be compared with or replaced by."""
        if not self._depends(expression := Expression(ast.unparse(node))):
            yield from self._values(expression)
            return
        match node:
            case ast.Name(id=name):
                yield from self.of_name(name)
                return
            case ast.Call(func=ast.Name(id=name), args=parts) if name in _SELECTING:
                pass
            case ast.Compare(left=left, comparators=rest):
                parts = [left, *rest]
            case ast.BoolOp(values=parts):
                pass
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                parts = [operand]
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                parts = [test, body, otherwise]
            case _:
                raise _NotSelecting
        for part in parts:
            yield from self.met(part)

    def breakpoints(self, output: str) -> list[float]:
        met = list(self.of_name(output))
        for corner in self.corners:
            if self._depends(corner.when):
                met += self.met(_tree(corner.when))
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
                self._points = _Analysis(plan, varying).breakpoints(output)
            except (_NotSelecting, ExpressionError):
                return

    def holding(self, one: float, other: float) -> int | None:
        """The number of the stretch that holds both values and all between them, if one does."""
        if not self._points or math.isnan(one) or math.isnan(other):
            return None
        stretch = bisect_left(self._points, min(one, other))
        return stretch if stretch == bisect_right(self._points, max(one, other)) else None
