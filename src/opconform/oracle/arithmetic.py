"""The two arithmetics in which a meaning is evaluated, exact and on intervals, and how each calls another spec."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.errors import suggest
from opconform.oracle import interval
from opconform.oracle.enclosure import enclose
from opconform.oracle.frame import Application, Frame
from opconform.oracle.interval import RANGED, Interval
from opconform.oracle.interval_arrays import ARRAY_RULES, has_intervals, single
from opconform.oracle.interval_functions import ELEMENTWISE, where_single
from opconform.oracle.interval_kernels import KERNEL_RULES
from opconform.oracle.rounding import tolerance_for
from opconform.oracle.scope import Scope, branches, corners_for
from opconform.spec import numbers
from opconform.spec.expression import ExactArithmetic
from opconform.spec.functions import FUNCTIONS
from opconform.spec.library import called_spec
from opconform.spec.operators import OPERATORS
from opconform.spec.spec import Spec, dtype_of


class ExactCalls(ExactArithmetic):
    """Exact arithmetic for one node. A call gives the other op's ideal result, under its first readings."""

    def __init__(self, caller: Application) -> None:
        self._caller = caller
        self.may_refuse = False
        """Some call has reached a corner in which a backend may refuse."""

    def call(self, op: str, inputs: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        _, name, dtype, frame, scopes = self._called(op, inputs, keywords)
        result = frame.output(next(scopes).result(name))
        return result if dtype in dtypes.FLOATS else numbers.widen(numbers.narrow(result, dtype))

    def _called(
        self, op: str, inputs: Sequence[Any], keywords: Mapping[str, Any]
    ) -> tuple[Spec, str, str, Frame, Iterator[Scope]]:
        """The other op's spec, the name, dtype and frame of its first output, and its scope under each reading."""
        called = _application(called_spec(op, self._caller.spec), inputs, keywords, self._caller)
        spec, arithmetic = called.spec, type(self)(called)
        (name, type_name), *_ = spec.file.outputs.items()
        whole, frame_of = called.arranged(arithmetic)

        def scopes() -> Iterator[Scope]:
            for scope in branches(whole, corners_for(spec, called.version, (name,)), called.version):
                yield scope
                self.may_refuse |= arithmetic.may_refuse or any(applied.corner.may_refuse for applied in scope.applied)

        return spec, name, dtype_of(type_name, called.types), frame_of(name), scopes()


def _application(spec: Spec, inputs: Sequence[Any], keywords: Mapping[str, Any], caller: Application) -> Application:
    """The newest version of the op. A type variable that the call leaves out is the caller's of the same name."""
    version = spec.versions[-1]
    signature, declared, attributes = spec.file.signatures[version], spec.inputs(version), spec.attributes(version)
    if not (spec.elementwise or caller.spec.general):
        raise TypeError(f"{spec.op} is not elementwise, so only an op with 'shapes' can call it")
    if not sum(not operand.optional for operand in declared.values()) <= len(inputs) <= len(declared):
        raise TypeError(f"{spec.op} does not take {len(inputs)} inputs")
    for name in keywords.keys() - {*signature, *attributes}:
        raise TypeError(f"{spec.op} has no attribute or type '{name}'. {suggest(name, [*attributes, *signature])}")
    named = {
        attribute.of: keywords[name] for name, attribute in attributes.items() if attribute.of and name in keywords
    }
    offered = {**caller.types, **named, **keywords}
    types = {name: offered.get(name, allowed[0] if len(allowed) == 1 else "") for name, allowed in signature.items()}
    for name, dtype in types.items():
        if not isinstance(dtype, str) or dtype not in signature[name]:
            raise TypeError(f"{spec.op} needs its type {name} to be one of {', '.join(signature[name])}")
    given = {name: value for name, value in zip(declared, inputs, strict=False) if value is not None}
    given |= {name: value for name, value in keywords.items() if name in attributes}
    given |= {name: single(given[name]) for name in given.keys() & {*attributes, *spec.list_inputs}}
    return Application(spec, version, types, given)


class IntervalArithmetic(ExactCalls):
    """For one node. A call gives all that the other op may, under any of its readings and within its bound."""

    def apply(self, function: str, operands: Sequence[Any]) -> Any:
        if function != "within" and not any(map(has_intervals, operands)):
            return super().apply(function, operands)
        if function in ELEMENTWISE:
            is_dtype = function in ("cast", "ulp")
            first, *rest = operands
            return ELEMENTWISE[function](Interval.of(first), *(rest if is_dtype else map(Interval.of, rest)))
        if function in ARRAY_RULES:
            return ARRAY_RULES[function](*operands)
        if function in KERNEL_RULES:
            return KERNEL_RULES[function](*operands)
        if function in FUNCTIONS or function in OPERATORS:
            return where_single(function, *operands)
        return super().apply(function, [single(operand) for operand in operands])

    def settled(self, condition: Any) -> bool | None:
        if not isinstance(condition, Interval):
            return super().settled(condition)
        condition = interval.checked_condition(condition)
        return bool(condition.low) if condition.ndim == 0 and condition.is_point else None

    def call(self, op: str, inputs: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        # As intervals, so that float64's own rounding is enclosed too.
        inputs = [Interval.of(x) if isinstance(x, np.ndarray) and x.dtype.kind == "f" else x for x in inputs]
        spec, name, dtype, frame, scopes = self._called(op, inputs, keywords)
        results, open_ended = [], tolerance_for(spec, dtype) is not None
        for scope in scopes:
            results.append(enclose(spec, scope, name, dtype).everything.map(frame.output))
            open_ended |= bool(scope.applied)
        result = reduce(interval.hull, results)
        return result.from_at_least(RANGED) if open_ended else result
