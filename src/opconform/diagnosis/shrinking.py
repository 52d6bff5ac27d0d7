"""Shrinks one failure on the real backend. A simplification that makes it pass has found a condition."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from opconform.adapter import Array
from opconform.diagnosis import conditions, variations
from opconform.diagnosis.conditions import WHOLE_VECTORS, Condition, Failure
from opconform.diagnosis.fitting import unrefuted
from opconform.diagnosis.history import repeat
from opconform.diagnosis.hypotheses import reproduced_by
from opconform.diagnosis.observed_output import ObservedOutput, observed_output
from opconform.diagnosis.reruns import NoMoreReruns, Reruns
from opconform.diagnosis.subgraphs import isolated, subgraph
from opconform.diagnosis.variations import InvalidVariation
from opconform.diagnosis.wrongness import Wrongness, wrongness
from opconform.engine.examiner import Examination
from opconform.graph.case import Case
from opconform.oracle.answers import expect
from opconform.results.causes import NOT_DETERMINISTIC, READINGS_MIXED
from opconform.results.messages import symptom
from opconform.spec import numbers
from opconform.verdict.judge import judge
from opconform.verdict.model import Verdict


def _lengths(below: int) -> Iterator[int]:
    """Vector widths and block sizes, and one more than each."""
    for power in range(1, below.bit_length()):
        yield from (length for length in (2**power, 2**power + 1) if length < below)


def _least(passing: int, failing: int, fails: Callable[[int], bool]) -> int:
    """A number that fails, while the one before it does not."""
    while failing - passing > 1:
        middle = (passing + failing) // 2
        passing, failing = (passing, middle) if fails(middle) else (middle, failing)
    return failing


def is_less_certain(examination: Examination) -> bool:
    """It fails only by the errors of a whole tensor, or on arguments that the spec lets a backend refuse."""
    mismatch = examination.verdict.mismatch
    return bool(mismatch and mismatch.whole_tensor) or examination.spec_allows_refusal()


class Shrinker:
    """Looks for the smallest case that fails as a given one does, and for the conditions that the failure needs.

    After `shrink`, those are `smallest` and `conditions`. The condition that best names the cause comes first.
    """

    def __init__(
        self, case: Case, seen: Verdict | None, cause: str | None, reruns: Reruns, kind: Wrongness | None = None
    ) -> None:
        """`seen` is how the case failed in the run. With a `cause`, it keeps to the elements that show that cause.

        Among those it keeps to one `kind`: by default that of the first which is more than slightly off.
        """
        self.case, self._seen, self._cause, self._kind = case, seen, cause, kind
        self._reruns, self._library = reruns, reruns.library
        self.smallest: Examination | None = None
        """None if the case was not seen to fail again."""
        self.conditions: list[Condition] = []
        self.cut_short: str | None = None

    def shrink(self, earlier: Callable[[], Sequence[Case]]) -> None:
        """`earlier` gives cases that may have run before this one."""
        self._reruns.begin_step()
        try:
            self.smallest, condition = repeat(self.case, self._seen, earlier, self._reruns)
            if condition:
                self.conditions.append(condition)
            elif self.smallest:
                self._simplify()
                if self._cause == READINGS_MIXED:
                    self.conditions.clear()  # any part of the case that follows one reading passes
        except NoMoreReruns as reason:
            self.cut_short = str(reason)

    @property
    def unsteady(self) -> bool:
        return any(condition.cause == NOT_DETERMINISTIC for condition in self.conditions)

    @property
    def _current(self) -> Examination:
        assert self.smallest
        return self.smallest

    def _simplify(self) -> None:
        self._choose_kind()
        self._fewest_runs()
        if self._current.case.watch:
            return  # what is printed depends on the run, the shape and the chain by design
        try:
            if len(self._current.case.runs) == 1:
                self._plainest_program()
            if not self._current.case.program.dimensions and not any(
                value.lod for value in self._current.case.program.inputs
            ):
                self._least_data()
            if len(self._current.case.runs) == 1 and not self._current.case.program.dimensions:
                self._other_forms()
        finally:
            self.conditions.sort(key=lambda condition: not condition.outranks_parameters)
        ops = [node.op for node in self._current.case.program.nodes]
        for option in self._reruns.switches():
            if self._reruns.passes(self._current.case, option):
                self.conditions.insert(0, conditions.with_option(option, ops))

    # Judging a candidate.

    def _observed(self, examination: Examination) -> ObservedOutput | None:
        if examination.verdict.mismatch is None or examination.expectation is None:
            return None
        return observed_output(examination.case, examination.expectation, examination.observation.runs, self._library)

    def _showing_the_cause(self, observed: ObservedOutput) -> Array:
        """The wrong elements that show this cause. For an unexplained one, those that show no other."""
        if self._cause:
            return reproduced_by(self._cause, observed)
        own = np.logical_and.reduce([observed.wrong, *(~prediction.hits for prediction in unrefuted(observed))])
        return np.asarray(own if own.any() else observed.wrong)

    def _may_show_the_cause(self, observed: ObservedOutput) -> Array:
        """In an unexplained failure, a hypothesis may fit some elements by chance, so all the wrong ones count."""
        return self._showing_the_cause(observed) if self._cause else observed.wrong

    def _choose_kind(self) -> None:
        if (observed := self._observed(self._current)) is None:
            return
        kinds = wrongness(observed.expected, observed.actual)
        shown = [*kinds[self._showing_the_cause(observed)], *kinds[self._may_show_the_cause(observed)]]
        if self._kind not in shown:
            self._kind = next((kind for kind in shown if kind != "slight"), "slight") if shown else None

    def _showing_the_fault(self, observed: ObservedOutput) -> Array:
        showing = self._may_show_the_cause(observed)
        return showing & (wrongness(observed.expected, observed.actual) == self._kind) if self._kind else showing

    def _fails_alike(self, examination: Examination) -> bool:
        if symptom(examination.verdict) != symptom(self._current.verdict):
            return False
        if is_less_certain(examination) and not is_less_certain(self._current):
            return False
        observed = self._observed(examination)
        return observed is None or bool(self._showing_the_fault(observed).any())

    def _tried(self, build: Callable[[], Case]) -> Examination | None:
        try:
            case = build()
        except InvalidVariation:
            return None
        return self._reruns.examine(case)

    def _adopts(self, build: Callable[[], Case], otherwise: Condition | None = None) -> bool:
        """Goes on with a simpler case if it fails alike. If it passes, that shows the condition."""
        examination = self._tried(build)
        if examination and self._fails_alike(examination):
            self.smallest = examination
            return True
        if examination and examination.verdict.outcome == "pass" and otherwise:
            self.conditions.append(otherwise)
        return False

    def _target(self) -> tuple[int, int]:
        """The run and flat index of the element to keep: one that shows the cause, on the most ordinary inputs."""
        observed = self._observed(self._current)
        if observed is None or not (showing := np.flatnonzero(self._showing_the_fault(observed))).size:
            return self._first_failing_run(), 0
        if (best_shown := showing[self._showing_the_cause(observed)[showing]]).size:
            showing = best_shown
        columns = [numbers.as_float(column[showing]) for column in (*observed.operands.values(), observed.values)]
        with np.errstate(all="ignore"):
            oddness = sum(np.nan_to_num(np.abs(np.log2(np.abs(column))), nan=2e3, posinf=2e3) for column in columns)
        best = showing[np.argmin(oddness)]
        return int(observed.run[best]), int(observed.index[best])

    def _first_failing_run(self) -> int:
        case, observation = self._current.case, self._current.observation
        for count in range(1, len(observation.runs) + 1):
            part = variations.with_runs(case, range(count))
            seen = replace(observation, status="ran", runs=observation.runs[:count])
            if judge(part, expect(part, self._library), seen, self._library, self._current.records).failed:
                return count - 1
        return min(len(observation.runs), len(case.runs) - 1)

    # The simplifications.

    def _fewest_runs(self) -> None:
        case = self._current.case
        if len(case.runs) == 1:
            return
        run, _ = self._target()
        if not case.watch and self._adopts(partial(variations.with_runs, case, [run]), conditions.on_a_later_run()):
            return
        pairs = [] if case.watch or run < 2 else [[0, run], [run - 1, run]]
        any(self._adopts(partial(variations.with_runs, case, runs)) for runs in [*pairs, range(run + 1)])

    def _plainest_program(self) -> None:
        library = self._library
        if self._current.case.program.dimensions:
            self._adopts(lambda: variations.declared(self._current.case, library), conditions.with_dynamic_shapes())
        if any(value.strided for value in self._current.case.program.inputs):
            self._adopts(lambda: variations.contiguous(self._current.case), conditions.when_strided())
        with suppress(InvalidVariation):  # a node cannot stand alone
            if self._current.case.tested is None:
                self._fewest_nodes()
            else:
                self._tested_node_alone()

    def _tested_node_alone(self) -> None:
        case = self._current.case
        if len(ops := [node.op for node in case.program.nodes]) > 1 and case.tested is not None:
            chain = None if conditions.others_fail_alone(case, self._reruns) else conditions.in_a_chain(ops)
            self._adopts(partial(isolated, case, self._library, case.tested), chain)

    def _fewest_nodes(self) -> None:
        """For a graph with no node under test. Drops stretches of nodes, first long ones and then single ones."""
        stretch = len(self._current.case.program.nodes)
        while stretch > 1:
            stretch = -(-stretch // 2)
            for start in reversed(range(0, len(self._current.case.program.nodes), stretch)):
                case = self._current.case
                if kept := [place for place in range(len(case.program.nodes)) if not start <= place < start + stretch]:
                    self._adopts(partial(subgraph, case, self._library, kept))
        case = self._current.case
        places = range(len(case.program.nodes))
        if any(self._adopts(partial(isolated, case, self._library, place)) for place in places):
            return
        chain = conditions.in_a_chain([node.op for node in case.program.nodes])
        if chain.control(self._failure(), self._reruns):
            self.conditions.append(chain)

    def _other_forms(self) -> None:
        failure = self._failure()
        forms = [
            (conditions.with_constant_parameters(), variations.with_constants_fed),
            (conditions.with_fed_parameters(), variations.with_parameters_constant),
        ]
        for condition, other in forms:
            changed = condition.applies(failure) and self._tried(partial(other, failure.case, self._library))
            if changed and changed.verdict.outcome != "unsupported" and failure.is_gone_in(changed.verdict):
                self.conditions.insert(0, condition)
                return

    def _failure(self) -> Failure:
        case = self._current.case
        return Failure(lambda: case, self._current.verdict, self._library)

    def _shape(self) -> tuple[int, ...]:
        return variations.data_shape(self._current.case, self._library)

    def _least_data(self) -> None:
        case, library, shape = self._current.case, self._library, self._shape()
        if 0 in shape:
            if not self._adopts(lambda: conditions.filled(case, library), conditions.when_empty()):
                return
        elif variations.takes_any_shape(case, library) and self._as_vector() and self._as_one_repeated_value():
            return
        if variations.is_elementwise(case, library):
            self._cut_each_axis()
        else:
            self._cut_tied_axes()
            if self._current.case is not case:
                self._cut_tied_axes()  # one cut can make room for another, as a smaller kernel does for its input

    def _as_vector(self) -> bool:
        library = self._library
        if variations.is_broadcast(self._current.case, library) and not self._adopts(
            lambda: variations.expanded(self._current.case, library), conditions.when_broadcasting()
        ):
            return False
        case, shape = self._current.case, self._shape()
        if len(shape) == 1:
            return True
        found = len(self.conditions)
        if self._adopts(lambda: conditions.flattened(case, library), conditions.at_rank(len(shape), or_above=False)):
            return True
        if len(self.conditions) > found and shape:

            def at_rank(rank: int) -> Case:
                return variations.with_data(case, library, lambda array: array.reshape(-1, *shape[1 - rank :]))

            lowest = _least(1, len(shape), lambda rank: self._adopts(partial(at_rank, rank)))
            higher = (
                variations.with_data(self._current.case, library, partial(np.expand_dims, axis=a)) for a in (0, -1)
            )
            self.conditions[-1] = conditions.at_rank(lowest, or_above=not all(map(self._reruns.passes, higher)))
        return False

    def _as_one_repeated_value(self) -> bool:
        """False if the failure needs different values side by side."""
        (length,), (_, index) = self._shape(), self._target()
        repeated = partial(variations.repeated, self._current.case, self._library, index)

        def fails(count: int) -> bool:
            return self._adopts(partial(repeated, count))

        if fails(1):
            smallest = 1
        elif length > 1 and fails(length):
            ladder = [1, *_lengths(length), length]
            rung = next(rung for rung in range(1, len(ladder)) if ladder[rung] == length or fails(ladder[rung]))
            smallest = _least(ladder[rung - 1], ladder[rung], fails)
        else:
            return False
        if len(self._current.case.runs) == 1:
            self.conditions += self._by_position(repeated, smallest)
        return True

    def _by_position(self, repeated: Callable[[int], Case], smallest: int) -> list[Condition]:
        def wrong_places(count: int) -> Array:
            examination = self._tried(partial(repeated, count))
            observed = examination and self._observed(examination)
            return observed.index[observed.wrong] if observed else np.zeros(0, int)

        large = [conditions.above_size(smallest)] if smallest > WHOLE_VECTORS else []
        if self._current.verdict.mismatch:
            whole = math.ceil(smallest / WHOLE_VECTORS) * WHOLE_VECTORS
            if self._reruns.passes(repeated(whole)):
                places = wrong_places(smallest + WHOLE_VECTORS)
                if places.size and places.min() >= whole:
                    return [*large, conditions.in_vector_tail()]
                if not large:
                    return []  # a longer one passes, so it is no matter of being large
            elif 1 < smallest <= WHOLE_VECTORS:
                places = wrong_places(WHOLE_VECTORS + 1)
                if places.size and places.max() < WHOLE_VECTORS:
                    return [conditions.in_vector_body(smallest)]
        if smallest > 1 and self._reruns.passes(repeated(1)) and self._longer_ones_fail(repeated, smallest):
            return [conditions.above_size(smallest)]
        return []

    def _longer_ones_fail(self, of_length: Callable[[int], Case], length: int) -> bool:
        """Or the fault belongs to some lengths, and not to being large."""
        return not any(self._reruns.passes(of_length(longer)) for longer in (length + 1, 2 * length + 3))

    def _cut(self, length: int, stretch: Callable[[int, int], Case]) -> None:
        """Finds the shortest beginning that fails, and then the shortest end of that."""
        stop = _least(0, length, lambda stop: self._adopts(partial(stretch, 0, stop)))
        _least(0, stop, lambda count: self._adopts(partial(stretch, stop - count, stop)))

    def _cut_tied_axes(self) -> None:
        """For operands that do not simply broadcast. The oracle says which of their axes must shrink together."""
        done: set[variations.Axis] = set()
        for axis, length in variations.axis_lengths(self._current.case, self._library).items():
            case = self._current.case
            if axis not in done and (tied := variations.tied_axes(case, self._library, axis)):
                done.update(tied)
                stretch = partial(variations.cut_axes, case, self._library, tied)
                if not self._adopts(partial(stretch, 0, 1)):  # most axes have no part in a fault
                    self._cut(length, stretch)

    def _cut_each_axis(self) -> None:
        for axis in range(-len(self._shape()), 0):
            self._cut(self._shape()[axis], partial(variations.cut, self._current.case, self._library, axis))
        if len(self._shape()) == 1 and (size := self._shape()[0]) > WHOLE_VECTORS:
            failure, condition = self._failure(), conditions.above_size(size)

            def tiled(count: int) -> Case:
                return variations.with_data(failure.case, self._library, lambda array: np.resize(array, count))

            if condition.applies(failure) and condition.control(failure, self._reruns):
                self.conditions += [condition] if self._longer_ones_fail(tiled, size) else []
