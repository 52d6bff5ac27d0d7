"""Settles the causes of one op's failures on one backend: first by the hypotheses that fit, then by reruns."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from opconform.adapter import NARROW_BITS
from opconform.diagnosis.challenges import Standing, is_refuted
from opconform.diagnosis.conditions import Condition, Failure, last_condition
from opconform.diagnosis.fitting import with_hypotheses
from opconform.diagnosis.new_inputs import with_plain_data
from opconform.diagnosis.refuter import Refuter
from opconform.diagnosis.reruns import NoMoreReruns, Reruns
from opconform.diagnosis.settle import (
    told_apart,
    with_cause,
    with_none_hidden,
    with_strays_adopted,
    without_coincidences,
)
from opconform.diagnosis.shrinking import Shrinker
from opconform.diagnosis.variations import InvalidVariation
from opconform.graph.case import Case
from opconform.results.causes import (
    FITTED_AS_A_WHOLE,
    NOT_DETERMINISTIC,
    SYMPTOMS,
    blames_a_parameter,
    cause_of,
    comes_from_a_hypothesis,
)
from opconform.results.finding import finding_key
from opconform.results.labels import is_ordinary, telling_first
from opconform.results.messages import is_a_wrong_draw, symptom
from opconform.results.model import ResultLine
from opconform.sources.catalogue.selection import Suite
from opconform.sources.source import Entry, Source

_CONTROLS = 8
_EXAMPLES_PER_GROUP = 6
_FRUITLESS_EXAMPLES = 2
_EARLIER_CASES = 32
_SMALL = 2**12
_MINOR = 10
_PLAIN_TRIES = 3
_OF_ANY_DATA = ("error", "wrong-shape", "wrong-dtype")
_OF_NO_ELEMENT = ("only-in-a-chain", "only-on-a-later-run", "only-after-other-programs", NOT_DETERMINISTIC)


def _spread(items: Sequence[ResultLine], count: int) -> list[ResultLine]:
    step = max(1, len(items) - 1) / (count - 1)
    return list(items) if len(items) <= count else [items[round(place * step)] for place in range(count)]


@dataclass(frozen=True)
class Established:
    """How a condition came to be a finding's cause."""

    shrinker: Shrinker
    condition: Condition
    controls: int
    """How many other cases its control confirmed."""


class Attribution:
    """The failures of one op on one backend. `settle` gives each its cause, and `groups` then lists the findings."""

    def __init__(
        self, failures: Sequence[ResultLine], source: Source, entries: Mapping[str, Entry], reruns: Reruns
    ) -> None:
        """`entries` are the op's, by id."""
        self._source, self.entries, self._reruns = source, entries, reruns
        # Plans tell which cases differ in one thing only. Without them, hypotheses are not challenged.
        plans = source.op_plans if isinstance(source, Suite) else []
        self._plans = {plan.id: plan for plan in plans if plan.id in entries}
        self._order = {case: place for place, case in enumerate(entries)}
        self._shrinkers: dict[tuple[str, str | None], Shrinker] = {}
        self._library = source.library
        self.standings: dict[tuple[str, str], Standing] = {}
        """What became of each hypothesis on new inputs, by dtype."""
        self.established: dict[str, Established] = {}
        """By the finding's key."""
        self.results = {failure.case: failure for failure in sorted(failures, key=self._plainest_first)}

    @property
    def _failures(self) -> list[ResultLine]:
        return list(self.results.values())

    def _plainest_first(self, result: ResultLine) -> tuple[object, ...]:
        """The order in which cases are taken as examples. It does not depend on the order of the results."""
        plan = self._plans.get(result.case)
        return (
            result.dtype in ("bfloat16", *NARROW_BITS),  # numpy lacks them
            result.extension is not None,
            any("+" in hypothesis for hypothesis in result.models),
            result.elements > _SMALL and result.elements,
            result.dtype != "float32",
            -plan.version if plan else 0,
            self._order.get(result.case, 0),
            result.case,
        )

    def _build(self, result: ResultLine) -> Case:
        return self._source.case(self.entries[result.case])

    def _failure(self, result: ResultLine) -> Failure:
        return Failure(partial(self._build, result), result, self._source.library)

    def _was_in(self, condition: Condition, result: ResultLine) -> bool:
        return not result.sweep and result.case in self.entries and condition.applies(self._failure(result))

    def _update(self, results: Sequence[ResultLine]) -> None:
        self.results |= {result.case: result for result in results}

    def groups(self) -> list[list[ResultLine]]:
        """The failures of each finding: those that bear its labels out come first, and of those the plainest."""
        groups = defaultdict(list)
        for result in self.results.values():
            groups[finding_key(result)].append(result)
        return [sorted(group, key=telling_first) for group in groups.values()]

    def settle(self) -> None:
        self._fit_sweeps()
        refuter = Refuter(self._source, self.entries, self._plans, self._reruns)
        self._update(refuter.unrefuted(self._failures))
        self.standings = refuter.standings
        foretold = {hypothesis for (hypothesis, _), standing in self.standings.items() if standing == "confirmed"}
        self._update(with_strays_adopted(self._failures, foretold))
        for wanted in (lambda cause: cause is None, blames_a_parameter, SYMPTOMS.__contains__):
            for group in self.groups():
                if wanted(group[0].cause):
                    self._seek_conditions(group)
        # New data at the same setting cannot bear out what is said of a parameter.
        confirmed = [
            (cause_of(hypothesis), dtype)
            for (hypothesis, dtype), standing in self.standings.items()
            if standing == "confirmed" and not blames_a_parameter(hypothesis)
        ]
        self._update(told_apart(with_none_hidden(without_coincidences(self._failures, confirmed))))
        self._update(refuter.with_ignoring_limited(self._failures))
        for group in self.groups():
            self._try_on_plain_data(group)

    def _try_on_plain_data(self, group: Sequence[ResultLine]) -> None:
        """An error or a wrong shape that needs special values is a corner."""
        ordinary = [one for one in group if one.outcome in _OF_ANY_DATA and is_ordinary(one) and one.sightings]
        self._reruns.begin_step()
        with suppress(NoMoreReruns):
            sample = _spread([one for one in ordinary if one.case in self.entries and not one.sweep], _PLAIN_TRIES)
            if sample and all(self._reruns.passes(with_plain_data(self._build(one), self._library)) for one in sample):
                corner = ordinary[0].sightings[0].model_copy(update={"ordinary": False})
                self._update([one.model_copy(update={"sightings": (corner,)}) for one in ordinary])

    def _fit_sweeps(self) -> None:
        """A sweep keeps no outputs, so hypotheses are tried on a small case of the inputs that failed."""
        self._reruns.begin_step()
        with suppress(NoMoreReruns):
            for result in [
                failure for failure in self.results.values() if failure.sweep and failure.case in self.entries
            ]:
                seen = with_hypotheses(self._reruns.examine(self._build(result)))
                # The elements of the small case are not the sweep's.
                sightings = tuple(one.model_copy(update={"element": None}) for one in seen.sightings)
                self._update([result.model_copy(update={"models": seen.hypotheses, "sightings": sightings})])

    def _earlier(self, result: ResultLine) -> list[Case]:
        """Like cases that may have run before it, and left something in its worker. A run keeps to no one order."""

        def kind(entry: Entry) -> tuple[str, object]:
            return entry.dtype, self._plans[entry.id].layout if entry.id in self._plans else entry.elements

        others = (entry for entry in self.entries.values() if entry.id != result.case)
        alike = [entry for entry in others if kind(entry) == kind(self.entries[result.case])]
        return [self._source.case(entry) for entry in alike[:_EARLIER_CASES]]

    def shrinker(self, result: ResultLine) -> Shrinker:
        cause = result.cause if result.cause and comes_from_a_hypothesis(result.cause) else None
        cause = None if cause in FITTED_AS_A_WHOLE else cause
        if (result.case, cause) not in self._shrinkers:
            shrinker = Shrinker(self._build(result), None if result.sweep else result, cause, self._reruns)
            if result.outcome == "timeout":
                shrinker.cut_short = "each rerun of a hang would take the whole timeout"
            else:
                shrinker.shrink(partial(self._earlier, result))
                self._drop_refuted_conditions(shrinker, cause)
            self._shrinkers[result.case, cause] = shrinker
        return self._shrinkers[result.case, cause]

    def _drop_refuted_conditions(self, shrinker: Shrinker, cause: str | None) -> None:
        self._reruns.begin_step()
        with suppress(NoMoreReruns):
            if smallest := shrinker.smallest:
                shrinker.conditions[:] = [
                    one for one in shrinker.conditions if not is_refuted(one, smallest, cause, self._reruns)
                ]

    def _condition(self, example: ResultLine, shrinker: Shrinker) -> Condition | None:
        """The one that says more than the example's cause does, if any."""
        found = shrinker.conditions
        if example.cause is None:
            return found[0] if found else last_condition(self._failure(example), self._reruns)
        if example.cause in SYMPTOMS:
            return found[0] if any(condition.cause in _OF_NO_ELEMENT for condition in found) else None
        return next((condition for condition in found if condition.outranks_parameters), None)

    def _seek_conditions(self, group: Sequence[ResultLine]) -> None:
        cause, fruitless = group[0].cause, 0
        # Fewer draws pass because they say less, which is no condition of the fault.
        waiting = [failure for failure in group if failure.case in self.entries and not is_a_wrong_draw(failure)]
        for _ in range(_EXAMPLES_PER_GROUP):
            waiting = [failure for failure in waiting if self.results[failure.case].cause == cause]
            if not waiting or fruitless >= (1 if cause else _FRUITLESS_EXAMPLES):
                return
            example = waiting.pop(0)
            shrinker = self.shrinker(example)
            if condition := self._condition(example, shrinker):
                shrinker.conditions += [] if condition in shrinker.conditions else [condition]
                self._assign_cause(example, shrinker, condition)
            else:
                fruitless += 1
                # This fault needs no condition, so no control would pass in its dtype.
                waiting = [failure for failure in waiting if failure.dtype != example.dtype]

    def _confirmed(self, results: Sequence[ResultLine], condition: Condition) -> tuple[list[ResultLine], bool]:
        """Those of a sample whose control passes, and whether that is the whole sample."""
        sample, confirmed = _spread(results, _CONTROLS), []
        self._reruns.begin_step()
        with suppress(NoMoreReruns):
            for result in sample:
                with suppress(InvalidVariation):
                    confirmed += [result] if condition.control(self._failure(result), self._reruns) else []
        return confirmed, len(confirmed) == len(sample)

    def _assign_cause(self, example: ResultLine, shrinker: Shrinker, condition: Condition) -> None:
        """Gives the condition's cause to the failures that were in it, as far as controls bear that out."""
        alike, rivals = symptom(example), defaultdict(list)
        sizes = Counter(failure.cause for failure in self.results.values())
        for failure in self.results.values():
            # Beside unexplained failures, or far more of another cause, one that fits a hypothesis may do so by chance.
            weak = example.cause in (None, failure.cause) or _MINOR * sizes[failure.cause] <= sizes[example.cause]
            open_ = failure.cause is None or (comes_from_a_hypothesis(failure.cause) and weak)
            if (
                open_
                and failure.case != example.case
                and symptom(failure) == alike
                and self._was_in(condition, failure)
            ):
                rivals[failure.cause].append(failure)
        explained, controls = [example], 0
        for results in rivals.values():
            confirmed, all_of_them = self._confirmed(results, condition)
            explained += results if all_of_them else confirmed
            controls += len(confirmed)
        self._update([with_cause(failure, condition.cause) for failure in explained])
        self.established.setdefault(finding_key(self.results[example.case]), Established(shrinker, condition, controls))

    def holds_for_all(self, results: Sequence[ResultLine], condition: Condition) -> bool:
        """Whether every failure was in the condition, and a sample passes without it."""
        # The sample goes first, because it mostly settles the matter, and each case has to be built.
        if not all(self._was_in(condition, result) for result in (*_spread(results, _CONTROLS), *results)):
            return False
        return self._confirmed(results, condition)[1]
