"""Answers that are right only together: a reading frees some outputs, and says what must hold of them instead."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from opconform.adapter import Array
from opconform.oracle.answer import Answer, Invariant
from opconform.oracle.scope import Scope
from opconform.spec import numbers
from opconform.spec.expression import Expression, silently
from opconform.spec.spec import Spec


def outputs_read(spec: Spec, condition: Expression) -> list[str]:
    """Directly, or through definitions."""
    file, seen, pending = spec.file, set[str](), set(condition.names)
    while pending:
        seen.add(name := pending.pop())
        if name in file.meaning and name not in file.outputs:
            pending |= file.meaning[name].names - seen
    return [name for name in file.outputs if name in seen]


def _met(scope: Scope, condition: Expression, returned: Mapping[str, Array]) -> Array:
    known = {**scope.known, **{name: numbers.widen(array) for name, array in returned.items()}}
    with silently():
        return np.asarray(Scope(known, scope.meaning, scope.arithmetic, scope.applied).condition(condition))


def anything(answer: Answer, *, any_size: bool, any_rank: bool = False) -> Answer:
    """Every value passes. The answer's own stays as a sample."""
    return Answer(answer.value, undefined=np.ones(answer.value.shape, bool), any_size=any_size, any_rank=any_rank)


def under_invariants(spec: Spec, scope: Scope, answers: Mapping[str, Answer], *, exact: bool) -> Mapping[str, Answer]:
    """The answers under the `holds` and `any_size` of the scope's readings.

    Unless the operands are `exact`, no invariant can be checked, and the outputs that it reads are undefined.
    """
    readings = [applied.reading for applied in scope.applied]
    if not any(reading.holds or reading.any_size for reading in readings):
        return answers
    invariants = [
        Invariant(
            words,
            {name: name for name in outputs_read(spec, condition)},
            partial(_met, scope, condition),
            reading.random,
        )
        for reading in readings
        for words, condition in reading.holds.items()
    ]
    checked = exact and not any(reading.undefined for reading in readings)
    unsized = {name for reading in readings for name in reading.any_size}
    freed = dict(answers)
    for name, answer in answers.items():
        own = tuple(invariant for invariant in invariants if name in invariant.outputs)
        if own or name in unsized:
            freed[name] = replace(anything(answer, any_size=name in unsized), invariants=own if checked else ())
    return freed


def in_graph(values: Mapping[str, str], visible: Collection[str]) -> Callable[[Answer], Answer]:
    """Gives a node's answers the graph's names, `values`. An invariant goes unless all that it reads is `visible`."""

    def renamed(answer: Answer) -> Answer:
        if not answer.invariants:
            return answer
        kept = [
            replace(invariant, outputs={name: values[name] for name in invariant.outputs})
            for invariant in answer.invariants
            if all(values.get(name) in visible for name in invariant.outputs)
        ]
        return replace(answer, invariants=tuple(kept))

    return renamed
