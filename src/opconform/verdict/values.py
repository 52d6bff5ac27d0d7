"""Compares an output's elements with the allowed answers, and gathers the evidence."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.cases.case import Case
from opconform.oracle.answers import Batch
from opconform.spec import numbers
from opconform.spec.meaning import Alternative, Answer, Choice
from opconform.spec.numbers import decimal
from opconform.verdict.model import Allowed, Element, Number, ReadingUsed

Position = tuple[int, ...]
"""The run within the batch, then the index."""

ZERO_SIGN = Choice("zero-sign", "opposite")
_SEARCHED_ELEMENTS = 256


def ulp_distance(first: Array, second: Array) -> int | None:
    """Between two elements of one dtype."""
    first, second = np.asarray(first), np.asarray(second)
    if dtype_name(first) not in dtypes.FLOATS:
        return abs(int(first) - int(second))
    if np.isnan(numbers.widen(first)) or np.isnan(numbers.widen(second)):
        return None
    return abs(int(numbers.ordinal(first)) - int(numbers.ordinal(second)))


def _first(mask: Array) -> Position:
    return tuple(int(each) for each in np.unravel_index(int(mask.argmax()), mask.shape))


def _union(masks: list[Array]) -> Array:
    return np.asarray(reduce(np.logical_or, masks))


@dataclass(frozen=True)
class Comparison:
    """One output over one batch of runs, of an allowed dtype and the right shape."""

    case: Case
    batch: Batch
    output: str
    actual: Array

    @cached_property
    def alternatives(self) -> list[Alternative]:
        dtype = dtype_name(self.actual)
        return [each for each in self.batch.alternatives if each.answers[self.output].dtype == dtype]

    @cached_property
    def admitted(self) -> list[Array]:
        return [each.answers[self.output].admits(self.actual) for each in self.alternatives]

    @cached_property
    def wrong(self) -> Array:
        return ~_union(self.admitted)

    def inputs_at(self, position: Position) -> dict[str, Array]:
        program, answers = self.case.program, self.alternatives[0].answers
        names = [each.name for each in program.inputs] + [each.name for each in program.constants]
        return {name: np.asarray(np.broadcast_to(answers[name].value, self.actual.shape)[position]) for name in names}

    def wrong_elements(self) -> Iterator[Element]:
        """The first wrong elements, leaving out those with the inputs of an earlier one."""
        seen = set()
        for flat in np.flatnonzero(self.wrong)[:_SEARCHED_ELEMENTS]:
            position = tuple(int(each) for each in np.unravel_index(flat, self.wrong.shape))
            inputs = self.inputs_at(position)
            if (key := tuple(each.tobytes() for each in inputs.values())) not in seen:
                seen.add(key)
                yield self.element(position)

    def element(self, position: Position) -> Element:
        actual = np.asarray(self.actual[position])
        answers = [each.answers[self.output] for each in self.alternatives]
        ends = [each for answer in answers for each in (answer.value, answer.low, answer.high) if each is not None]
        distances = [ulp_distance(actual, each[position]) for each in ends]
        return Element(
            run=self.batch.runs[position[0]],
            index=position[1:],
            inputs={name: Number.of(each) for name, each in self.inputs_at(position).items()},
            expected=allowed_at(self.alternatives, self.output, position),
            actual=Number.of(actual),
            ulps=min((each for each in distances if each is not None), default=None),
        )

    def readings_used(self) -> Iterator[ReadingUsed]:
        """For an output that passed."""
        corners = dict.fromkeys(choice.corner for each in self.alternatives for choice in each.choices)
        needs = [need for corner in corners for need in self._needs(corner)]
        if dtype_name(self.actual) in dtypes.FLOATS and (flipped := self._flipped_zeros()).any():
            needs.append((ZERO_SIGN, flipped))
        for choice, where in needs:
            position = _first(where)
            inputs = {name: decimal(each) for name, each in self.inputs_at(position).items()}
            actual = decimal(np.asarray(self.actual[position]))
            yield ReadingUsed(corner=choice.corner, reading=choice.reading, inputs=inputs, actual=actual)

    def _needs(self, corner: str) -> Iterator[tuple[Choice, Array]]:
        """The readings of a corner that explain the elements on which they differ, and those elements."""
        taken = [next((c for c in each.choices if c.corner == corner), None) for each in self.alternatives]
        explained = {
            choice: _union([mask for own, mask in zip(taken, self.admitted, strict=True) if own in (choice, None)])
            for choice in taken
            if choice
        }
        offered = {c for each in self.batch.alternatives for c in each.choices if c.corner == corner}
        if len(offered) > len(explained):  # the output's dtype has chosen
            contested = np.ones(self.actual.shape, bool)
        elif len(explained) == 1:
            contested = _union([_latitude(each.answers[self.output]) for each in self.alternatives])
        else:
            contested = _union([~mask for mask in explained.values()])
        for choice, mask in sorted(explained.items(), key=lambda item: not item[1].all()):
            if (needed := contested & mask).any():
                yield choice, needed
                contested = contested & ~mask

    def _flipped_zeros(self) -> Array:
        bits = dtypes.bits_type(dtype_name(self.actual))
        actual, meant = self.actual.view(bits), self.alternatives[0].answers[self.output].value.view(bits)
        sign = bits.type(1 << (8 * bits.itemsize - 1))
        return np.asarray(((actual | meant) == sign) & (actual != meant))


def _latitude(answer: Answer) -> Array:
    ranged = answer.low != answer.high if answer.low is not None else np.zeros(answer.value.shape, bool)
    return np.asarray(ranged if answer.undefined is None else ranged | answer.undefined)


def allowed_at(alternatives: list[Alternative], output: str, position: Position) -> tuple[Allowed, ...]:
    """The distinct answers for one element, each with the readings that set it apart."""
    groups: dict[str, tuple[Allowed, list[set[Choice]]]] = {}
    for alternative in alternatives:
        answer = alternative.answers[output]
        allowed = Allowed(value=Number.of(answer.value[position]))
        if answer.low is not None and answer.high is not None and answer.low[position] < answer.high[position]:
            ends = {"low": Number.of(answer.low[position]), "high": Number.of(answer.high[position])}
            allowed = allowed.model_copy(update=ends)
        groups.setdefault(str(allowed), (allowed, []))[1].append(set(alternative.choices))
    shared = set.intersection(*(choices for _, members in groups.values() for choices in members))
    return tuple(
        allowed.model_copy(update={"readings": tuple(sorted(map("/".join, set.intersection(*members) - shared)))})
        for allowed, members in groups.values()
    )
