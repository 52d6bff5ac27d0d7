"""Evaluates one op from its spec: every answer that some combination of readings allows."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from opconform.oracle.answer import Alternative, Answer
from opconform.oracle.arithmetic import ExactCalls, IntervalArithmetic
from opconform.oracle.enclosure import enclose, enclosed_answers
from opconform.oracle.frame import Application
from opconform.oracle.interval import CERTAIN, RANGED, Interval
from opconform.oracle.interval_arrays import UncertainOperand, single
from opconform.oracle.invariants import anything, under_invariants
from opconform.oracle.rounding import exact_answer, result_dtype
from opconform.oracle.scope import Scope, branches, corners_for
from opconform.rules import NEWEST_RULES
from opconform.spec.expression import EXACT, silently
from opconform.spec.numbers import narrow
from opconform.spec.sizing import is_sized_by
from opconform.spec.spec import Spec, Types, dtype_of


def _result_dtypes(spec: Spec, types: Types, given: Mapping[str, Any], gradient: bool) -> dict[str, str]:
    file = spec.file
    results = {name: dtype_of(type_name, types) for name, type_name in spec.results(given).items()}
    if gradient and file.gradient:
        results[file.gradient.result] = dtype_of(next(iter(file.inputs.values())).type, types)
    return results


def _alternative(scope: Scope, answers: Mapping[str, Answer], may_refuse: bool = False) -> Alternative:
    if not scope.applied:
        return Alternative((), answers, may_refuse)
    return Alternative(
        tuple(applied.choice for applied in scope.applied),
        answers,
        may_refuse or any(applied.corner.may_refuse for applied in scope.applied),
        frozenset(applied.choice.corner for applied in scope.applied if applied.corner.consistent),
    )


def _exactly(node: Application, results: Mapping[str, str], rules: int) -> Iterator[Alternative]:
    whole, frame_of = node.arranged(ExactCalls(node) if node.spec.inherits_accuracy else EXACT)
    for scope in branches(whole, corners_for(node.spec, node.version, tuple(results)), node.version):
        answers = {}
        for name, declared in results.items():
            dtype, frame = result_dtype(scope, name, declared), frame_of(name)
            answers[name] = exact_answer(node.spec, scope, name, dtype, frame, rules).map(frame.output)
        yield _alternative(scope, under_invariants(node.spec, scope, answers, exact=True))


def _over_intervals(
    node: Application, intervals: Mapping[str, Interval], results: Mapping[str, str], rules: int
) -> Iterator[Alternative]:
    """Each combination of readings is evaluated twice: on the intervals, and exactly on the values at their middle."""
    spec = node.spec
    operands = {name: single(value) if name in spec.list_inputs else value for name, value in intervals.items()}
    middle, frame_of = node.arranged(ExactCalls(node))
    arithmetic = IntervalArithmetic(node)
    whole, _ = replace(node, given={**node.given, **operands}).arranged(arithmetic)
    for scope in branches(whole, corners_for(spec, node.version, tuple(results)), node.version):
        exact_scope, options = middle.under_readings_of(scope), {}
        for name, declared in results.items():
            dtype, frame = result_dtype(exact_scope, name, declared), frame_of(name)
            frame.check(middle_result := exact_scope.result(name), exact_scope.meaning[name])
            enclosure = enclose(spec, scope, name, dtype)
            # The middle's own bound counts only where no range had a part, and only float64 refines its value.
            if dtype in ("float32", "float16", "bfloat16") and enclosure.rounded.origin.min(initial=RANGED) > CERTAIN:
                exact = Answer(narrow(middle_result, dtype))
            else:
                exact = exact_answer(spec, exact_scope, name, dtype, frame, rules)
            options[name] = [answer.map(frame.output) for answer in enclosed_answers(enclosure, exact)]
        for place in range(max(map(len, options.values()))):
            answers = {name: listed[min(place, len(listed) - 1)] for name, listed in options.items()}
            freed = under_invariants(spec, exact_scope, answers, exact=not intervals)
            yield _alternative(scope, freed, arithmetic.may_refuse)


def evaluate(
    spec: Spec,
    version: int,
    types: Types,
    given: Mapping[str, Any],
    *,
    intervals: Mapping[str, Interval] | None = None,
    gradient: bool = False,
    stacked: bool = False,
    rules: int = NEWEST_RULES,
) -> list[Alternative]:
    """`given` holds stored arrays for inputs and Python values for attributes, by the spec's names.

    An input that is also in `intervals` may be anything within them.
    If `stacked`, the first axis of each array counts runs.
    """
    node, results = Application(spec, version, types, given, stacked), _result_dtypes(spec, types, given, gradient)
    with silently():
        if not (intervals or spec.inherits_accuracy):
            return list(_exactly(node, results, rules))
        try:
            return list(_over_intervals(node, intervals or {}, results, rules))
        except UncertainOperand:
            answers = next(_exactly(node, results, rules)).answers
            uncertain = frozenset(intervals or ())
            unknown = {name: anything(a, any_size=is_sized_by(spec, name, uncertain)) for name, a in answers.items()}
            return [Alternative((), unknown)]


def reaches_a_refusal(node: Application) -> bool:
    """Whether some alternative of `evaluate` may be refused, for an op that calls no other. No result is worked out."""
    corners = corners_for(node.spec, node.version, tuple(node.spec.file.outputs))
    last = max((place for place, (_, corner) in enumerate(corners) if corner.may_refuse), default=None)
    if last is None:
        return False
    with silently():
        scopes = branches(node.arranged(EXACT)[0], corners[: last + 1], node.version)
        return any(applied.corner.may_refuse for scope in scopes for applied in scope.applied)
