"""Compares an output's elements with the allowed answers, and gathers the evidence."""

from collections.abc import Iterator, Sized
from functools import reduce
from operator import mod

import numpy as np

from opconform import dtypes
from opconform.adapter import STRING, Array, dtype_name
from opconform.graph.case import Case
from opconform.oracle.answer import Alternative, Answer, Choice
from opconform.oracle.answers import Batch
from opconform.spec import numbers
from opconform.spec.numbers import decimal
from opconform.value_class import cached_property, value_class
from opconform.verdict.model import Allowed, Element, Number, ReadingUsed
from opconform.verdict.whole_tensor import Excess

Position = tuple[int, ...]
"""The run within the batch, then the index."""

ZERO_SIGN = Choice("zero-sign", "opposite")
FLUSHED = Choice("subnormal-result", "flushed")
_SEARCHED_ELEMENTS = 256
_SLICE_SHOWN = 6
_FEW_INPUT_ELEMENTS = 12


def ulp_distance(element: Array, others: Array) -> int | None:
    """From an element to the nearest of some others of its dtype. None where NaN leaves no distance."""
    dtype = dtype_name(element)
    if dtype not in dtypes.FLOATS:
        return None if dtype == STRING else min(abs(int(element) - int(other)) for other in others.ravel())
    together = np.append(others, element)
    is_nan, places = np.isnan(numbers.widen(together)).tolist(), numbers.ordinal(together).tolist()
    steps = [abs(place - places[-1]) for place, nan in zip(places[:-1], is_nan, strict=False) if not nan]
    return None if is_nan[-1] else min(steps, default=None)


def _first(mask: Array) -> Position:
    return tuple(map(int, np.unravel_index(mask.argmax(), mask.shape)))


def _union(masks: list[Array]) -> Array:
    return np.asarray(reduce(np.logical_or, masks))


def _noteworthy(values: Array, own: int | None) -> list[int]:
    """The places in a slice that say most about its result: its own, NaN, the extremes and the first."""
    if len(values) <= _SLICE_SHOWN:
        places = list(range(len(values)))
    else:
        numeric = np.flatnonzero(values == values)
        places = np.flatnonzero(values != values)[:1].tolist()
        places += [int(numeric[pick(values[numeric])]) for pick in (np.argmax, np.argmin) if len(numeric)]
        places = sorted({*places, 0, 1})
    return list(dict.fromkeys([*([] if own is None else [own]), *places]))


def inputs_at(case: Case, batch: Batch, position: Position) -> dict[str, Array]:
    """The elements from which the output's at this position comes.

    Of a long slice, only the most noteworthy. For any other graph, all its inputs if they are few, or else none.
    """
    program, answers = case.program, batch.alternatives[0].answers
    names = [value.name for value in program.inputs] + [constant.name for constant in program.constants]
    arrays = {name: answers[name].value for name in names}
    if batch.slices is None and not batch.elementwise:
        few = sum(array.size for array in arrays.values()) <= _FEW_INPUT_ELEMENTS
        return {
            name + (str(list(index[1:])) if array.ndim > 1 else ""): np.asarray(array[index])
            for name, array in arrays.items()
            for index in (np.ndindex(array.shape) if few else ())
        }
    if batch.slices is None:
        # An axis of 1 is broadcast.
        return {name: array[*map(mod, position, array.shape), ...] for name, array in arrays.items()}
    name, members = next(iter(program.nodes[0].inputs.values())), batch.slices.members(position)
    block, corner = answers[name].value[members], [part.start for part in members]
    own = None
    if batch.slices.keepdims is None:
        own = int(np.ravel_multi_index(tuple(np.subtract(position, corner)), block.shape))
    indices = [np.unravel_index(place, block.shape) for place in _noteworthy(numbers.widen(block).ravel(), own)]
    return {name + str(np.add(index, corner)[1:].tolist()): np.asarray(block[index]) for index in indices}


@value_class
class Comparison:
    """One output over one batch of runs, of an allowed dtype and the right shape."""

    case: Case
    batch: Batch
    output: str
    actual: Array
    excess: Excess | None = None
    """Set if the errors break the limit on the whole tensor. The batch then holds that run to its typical errors."""

    @cached_property
    def _candidates(self) -> list[tuple[Alternative, Array]]:
        """Those of the output's dtype, each with the elements that it admits."""
        dtype = dtype_name(self.actual)
        fitting = [
            alternative for alternative in self.batch.alternatives if alternative.answers[self.output].dtype == dtype
        ]
        return [(alternative, alternative.answers[self.output].admits(self.actual)) for alternative in fitting]

    @cached_property
    def held_to(self) -> list[Choice]:
        """In each corner that takes one reading for a whole case, the one that explains the most elements."""
        held: list[Choice] = []
        for corner in sorted({corner for alternative, _ in self._candidates for corner in alternative.consistent}):
            choices = dict.fromkeys(
                c for alternative, _ in self._candidates for c in alternative.choices if c.corner == corner
            )
            held.append(max(choices, key=lambda c: int(_union([m for _, m in self._following([*held, c])]).sum())))
        return held

    def _following(self, held: list[Choice]) -> list[tuple[Alternative, Array]]:
        if not held:
            return self._candidates
        readings = dict(held)
        return [
            (alternative, admitted)
            for alternative, admitted in self._candidates
            if all(readings.get(corner, reading) == reading for corner, reading in alternative.choices)
        ]

    @cached_property
    def alternatives(self) -> list[Alternative]:
        return [alternative for alternative, _ in self._following(self.held_to)]

    @cached_property
    def admitted(self) -> list[Array]:
        return [admitted for _, admitted in self._following(self.held_to)]

    @property
    def mixes_readings(self) -> bool:
        """Some wrong element would pass under another reading of a corner in `held_to`."""
        return bool(self.held_to) and bool((self.wrong & _union([mask for _, mask in self._candidates])).any())

    @cached_property
    def wrong(self) -> Array:
        return ~_union(self.admitted)

    @cached_property
    def fails(self) -> bool:
        return bool(np.count_nonzero(self.wrong))

    def inputs_at(self, position: Position) -> dict[str, Array]:
        return inputs_at(self.case, self.batch, position)

    def omitted(self, shown: Sized) -> int | None:
        """How many elements `inputs_at` left out, if it gave those that are `shown`. None if it gave no indices."""
        if self.batch.slices is not None:
            return self.batch.slices.length - len(shown)
        return None if self.batch.elementwise or not len(shown) else 0

    def wrong_elements(self) -> Iterator[Element]:
        """The first wrong elements, or the worst of a whole tensor, but none with the inputs of an earlier one."""
        seen = set()
        wrong = np.flatnonzero(self.wrong)
        if self.excess and (ideal := self.alternatives[0].answers[self.output].ideal):
            wrong = wrong[np.argsort(-ideal.errors(self.actual, dtype_name(self.actual)).ravel()[wrong])]
        for flat in wrong[:_SEARCHED_ELEMENTS]:
            position = tuple(int(index) for index in np.unravel_index(flat, self.wrong.shape))
            inputs = self.inputs_at(position)
            aligned = self.batch.elementwise or self.batch.slices
            if (key := tuple(array.tobytes() for array in inputs.values()) if aligned else position) not in seen:
                seen.add(key)
                yield self.wrong_element(position)

    def wrong_element(self, position: Position) -> Element:
        # A whole tensor's answers were narrowed, so they are not what another backend is held to.
        everything = () if self.excess else all_allowed_at(self.batch.alternatives, self.output, position)
        return self.element(position).model_copy(update={"all_allowed": everything})

    def element(self, position: Position) -> Element:
        actual = np.asarray(self.actual[position])
        answers = [alternative.answers[self.output] for alternative in self.alternatives]
        ends = [end for answer in answers for end in (answer.value, answer.low, answer.high) if end is not None]
        others = np.array([end[position] for end in ends], actual.dtype)
        attributes = self.case.tested_node.attributes if self.case.tested_node else {}
        floats = {name: value for name, value in attributes.items() if isinstance(value, float)}
        inputs = self.inputs_at(position)
        given = inputs | {name: np.asarray(value, np.float32) for name, value in floats.items()}
        return Element(
            run=self.batch.runs[position[0]],
            index=position[1:],
            inputs={name: Number.of(value) for name, value in given.items()},
            expected=allowed_at(self.alternatives, self.output, position),
            actual=Number.of(actual),
            ulps=ulp_distance(actual, others),
            omitted=self.omitted(inputs),
        )

    def readings_used(self) -> Iterator[ReadingUsed]:
        """For an output that passed."""
        corners = dict.fromkeys(choice.corner for alternative in self.alternatives for choice in alternative.choices)
        needs = [need for corner in corners for need in self._needs(corner)]
        if (flushed := self.flushed) is not None and numbers.holds_somewhere(flushed):
            needs.append((FLUSHED, flushed))
        if dtype_name(self.actual) in dtypes.FLOATS and numbers.holds_somewhere(flipped := self._flipped_zeros()):
            needs.append((ZERO_SIGN, flipped))
        for choice, where in needs:
            position = _first(where)
            inputs = {name: decimal(value) for name, value in self.inputs_at(position).items()}
            actual = decimal(np.asarray(self.actual[position]))
            yield ReadingUsed(**choice._asdict(), inputs=inputs, actual=actual, omitted=self.omitted(inputs))

    @cached_property
    def flushed(self) -> Array | None:
        """Where an approximate op gave 0 for a subnormal result, beyond its tolerance."""
        answer = self.alternatives[0].answers[self.output]
        if answer.flushable is None or answer.low is None or answer.high is None:
            return None
        if not numbers.holds_somewhere(zeros := answer.flushable & (numbers.widen(self.actual) == 0)):
            return np.asarray(zeros)
        return np.asarray(zeros & ((numbers.widen(answer.low) > 0) | (numbers.widen(answer.high) < 0)))

    def _needs(self, corner: str) -> Iterator[tuple[Choice, Array]]:
        """The readings of a corner that explain the elements on which they differ, and those elements."""
        if held := [choice for choice in self.held_to if choice.corner == corner]:
            if (telling := ~np.logical_and.reduce([mask for _, mask in self._following_others(corner)])).any():
                yield held[0], telling
            return
        taken = [
            next((c for c in alternative.choices if c.corner == corner), None) for alternative in self.alternatives
        ]
        explained = {
            choice: _union([mask for own, mask in zip(taken, self.admitted, strict=True) if own in (choice, None)])
            for choice in taken
            if choice
        }
        offered = {c for alternative in self.batch.alternatives for c in alternative.choices if c.corner == corner}
        if len(offered) > len(explained):  # the output's dtype has chosen
            contested = np.ones(self.actual.shape, bool)
        elif len(explained) == 1:
            contested = _union([_latitude(alternative.answers[self.output]) for alternative in self.alternatives])
        else:
            contested = _union([~mask for mask in explained.values()])
        for choice, mask in sorted(explained.items(), key=lambda item: not numbers.holds_everywhere(item[1])):
            if numbers.holds_somewhere(needed := contested & mask):
                yield choice, needed
                contested = contested & ~mask

    def _following_others(self, corner: str) -> list[tuple[Choice, Array]]:
        """For each reading of a corner, the elements that it would admit."""
        others = [choice for choice in self.held_to if choice.corner != corner]
        choices = dict.fromkeys(
            c for alternative, _ in self._candidates for c in alternative.choices if c.corner == corner
        )
        return [(c, _union([mask for _, mask in self._following([*others, c])])) for c in choices]

    def _flipped_zeros(self) -> Array:
        bits = dtypes.bits_type(dtype_name(self.actual))
        actual, meant = self.actual.view(bits), self.alternatives[0].answers[self.output].value.view(bits)
        if not numbers.holds_somewhere(differing := np.asarray(actual != meant)):
            return differing
        if dtype_name(self.actual) in dtypes.NARROW:
            values = (numbers.widen(array.view(self.actual.dtype)) for array in (actual, meant))
            return np.asarray(differing & ~np.logical_or(*values))
        sign = bits.type(1 << (8 * bits.itemsize - 1))
        return np.asarray(((actual | meant) == sign) & differing)


def _latitude(answer: Answer) -> Array:
    ranged = (
        answer.low != answer.high if answer.low is not None and not answer.ideal else np.zeros(answer.value.shape, bool)
    )
    return np.asarray(ranged if answer.undefined is None else ranged | answer.undefined)


def allowed_at(alternatives: list[Alternative], output: str, position: Position) -> tuple[Allowed, ...]:
    """The distinct answers for one element, each with the readings that set it apart."""
    groups: dict[str, tuple[Allowed, list[set[Choice]]]] = {}
    for alternative in alternatives:
        answer = alternative.answers[output]
        ends = {}
        if answer.low is not None and answer.high is not None and answer.low[position] < answer.high[position]:
            ends = {"low": Number.of(answer.low[position]), "high": Number.of(answer.high[position])}
        allowed = Allowed(value=Number.of(answer.value[position]), low=ends.get("low"), high=ends.get("high"))
        groups.setdefault(str(allowed), (allowed, []))[1].append(set(alternative.choices))
    if len(groups) == 1:
        return (next(iter(groups.values()))[0],)
    shared = set.intersection(*(choices for _, members in groups.values() for choices in members))
    return tuple(
        allowed.model_copy(update={"readings": tuple(sorted(map("/".join, set.intersection(*members) - shared)))})
        for allowed, members in groups.values()
    )


def _admits_unlisted(answer: Answer, position: Position) -> bool:
    """Whether some value passes here that `allowed_at` does not give."""
    if any(mask is not None and mask[position] for mask in (answer.undefined, answer.flushable)):
        return True
    if answer.low is None or answer.high is None:
        return False
    return bool(answer.low[position] == answer.high[position] != answer.value[position])


def all_allowed_at(alternatives: list[Alternative], output: str, position: Position) -> tuple[Allowed, ...]:
    """Every answer for one element, apart for each of the readings that must explain a whole output.

    Where one of them is left, a report knows what a passing backend gave. Empty if the answers cannot be listed.
    """
    if any(_admits_unlisted(alternative.answers[output], position) for alternative in alternatives):
        return ()
    groups: dict[tuple[str, ...], list[Alternative]] = {}
    for alternative in alternatives:
        held = tuple("/".join(choice) for choice in alternative.choices if choice.corner in alternative.consistent)
        groups.setdefault(held, []).append(alternative)
    return tuple(
        allowed.model_copy(update={"readings": (*held, *allowed.readings)})
        for held, members in groups.items()
        for allowed in allowed_at(members, output, position)
    )
