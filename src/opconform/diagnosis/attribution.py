"""Settles the causes of one op's failures on one backend: first by the models that fit, then by reruns."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from opconform.diagnosis.conditions import Condition, Failure
from opconform.diagnosis.evidence import gather
from opconform.diagnosis.fitting import fitting_models
from opconform.diagnosis.inquiry import Inquiry
from opconform.diagnosis.models import predictions_of
from opconform.diagnosis.reruns import NoMoreReruns, Reruns
from opconform.diagnosis.settle import fewest_causes, with_cause, without_coincidences
from opconform.graph.case import Case
from opconform.results.causes import cause_of, is_modelled
from opconform.results.finding import finding_key
from opconform.results.messages import symptom
from opconform.results.model import ResultLine
from opconform.sources.catalogue.plan import Plan
from opconform.sources.catalogue.selection import Suite

_CONTROLS = 8
_INQUIRIES_PER_GROUP = 6
_FRUITLESS_INQUIRIES = 2
_EARLIER_CASES = 32
_SMALL = 2**12
_MINOR = 10


def _blames_a_parameter(cause: str | None) -> bool:
    return cause is not None and cause.startswith(("parameter", "wrong-default"))


def _differs_in_setting(plan: Plan, other: Plan) -> bool:
    alike = (plan.version, plan.types, plan.form, plan.layout) == (other.version, other.types, other.form, other.layout)
    return alike and plan.scenario is other.scenario


def _spread(items: Sequence[ResultLine], count: int) -> list[ResultLine]:
    step = max(1, len(items) - 1) / (count - 1)
    return list(items) if len(items) <= count else [items[round(place * step)] for place in range(count)]


@dataclass(frozen=True)
class Established:
    """How a condition came to be a finding's cause."""

    inquiry: Inquiry
    condition: Condition
    controls: int
    """How many other cases its control confirmed."""


class Attribution:
    def __init__(self, failures: Sequence[ResultLine], suite: Suite, plans: Mapping[str, Plan], reruns: Reruns) -> None:
        """`plans` are the op's, by id."""
        self._suite, self.plans, self._reruns = suite, plans, reruns
        self._order = {case: place for place, case in enumerate(plans)}
        self._inquiries: dict[tuple[str, str | None], Inquiry] = {}
        self.established: dict[str, Established] = {}
        """By the finding's key."""
        self.results = {each.case: each for each in sorted(failures, key=self._plainest_first)}

    def _plainest_first(self, result: ResultLine) -> tuple[object, ...]:
        """The order in which cases are taken as examples. It does not depend on the order of the results."""
        plan = self.plans.get(result.case)
        return (
            result.dtype == "bfloat16",  # numpy lacks it
            result.extension is not None,
            any("+" in model for model in result.models),
            result.elements > _SMALL and result.elements,
            result.dtype != "float32",
            -plan.version if plan else 0,
            self._order.get(result.case, 0),
            result.case,
        )

    def _build(self, result: ResultLine) -> Case:
        return self._suite.build(self.plans[result.case])

    def _failure(self, result: ResultLine) -> Failure:
        return Failure(partial(self._build, result), result, self._suite.library)

    def _was_in(self, condition: Condition, result: ResultLine) -> bool:
        return not result.sweep and result.case in self.plans and condition.applies(self._failure(result))

    def _update(self, results: Sequence[ResultLine]) -> None:
        self.results |= {each.case: each for each in results}

    def groups(self) -> list[list[ResultLine]]:
        """The failures of each finding, plainest first."""
        groups = defaultdict(list)
        for result in self.results.values():
            groups[finding_key(result)].append(result)
        return list(groups.values())

    def settle(self) -> None:
        self._fit_sweeps()
        self._update(fewest_causes(list(self.results.values())))
        self._challenge(lambda model: cause_of(model) == "parameter-rounded")
        self._challenge(lambda model: model.endswith(":comparison"))
        for wanted in (lambda cause: cause is None, _blames_a_parameter):
            for group in self.groups():
                if wanted(group[0].cause):
                    self._seek_conditions(group)
        self._update(without_coincidences(list(self.results.values())))

    def _fit_sweeps(self) -> None:
        """A sweep keeps no outputs, so models are tried on a small case of the inputs that failed."""
        self._reruns.begin_step()
        with suppress(NoMoreReruns):
            for result in [each for each in self.results.values() if each.sweep and each.case in self.plans]:
                seen = self._reruns.examine(self._build(result))
                if seen.expectation:
                    fit = fitting_models(
                        seen.case, seen.expectation, seen.observation, seen.verdict, self._suite.library
                    )
                    self._update([result.model_copy(update={"models": fit})])

    def _challenge(self, is_doubtful: Callable[[str], bool]) -> None:
        """Such a model holds at every setting. So it goes if a setting passes that it says fails."""
        claimed = [
            each
            for each in self.results.values()
            if each.case in self.plans and any(is_doubtful(m) and cause_of(m) == each.cause for m in each.models)
        ]
        if not claimed or claimed[0].sweep:
            return
        cause, example = str(claimed[0].cause), self.plans[claimed[0].case]
        models = {model for model in claimed[0].models if cause_of(model) == cause}
        self._reruns.begin_step()
        with suppress(NoMoreReruns):
            for plan in self.plans.values():
                if models and plan.id not in self.results and _differs_in_setting(plan, example):
                    models -= self._refuted_by(self._suite.build(plan), cause)
        if not models:
            rest = [
                each.model_copy(update={"models": tuple(m for m in each.models if not is_doubtful(m))})
                for each in self.results.values()
            ]
            self._update(fewest_causes(rest))

    def _refuted_by(self, case: Case, cause: str) -> set[str]:
        seen = self._reruns.examine(case)
        if seen.verdict.outcome != "pass" or not seen.verdict.elements or seen.expectation is None:
            return set()
        evidence = gather(case, seen.expectation, seen.observation.runs, self._suite.library)
        made = predictions_of(cause, evidence) if evidence else []
        return {each.model for each in made if each.refutations.any()}

    def _earlier(self, result: ResultLine) -> list[Case]:
        own = self.plans[result.case]
        before = list(self.plans.values())[: self._order[result.case]]
        alike = [each for each in before if (each.dtype, each.layout) == (own.dtype, own.layout)]
        return [self._suite.build(plan) for plan in alike[:_EARLIER_CASES]]

    def inquiry(self, result: ResultLine) -> Inquiry:
        cause = result.cause if result.cause and is_modelled(result.cause) else None
        if (result.case, cause) not in self._inquiries:
            inquiry = Inquiry(self._build(result), None if result.sweep else result, cause, self._reruns)
            if result.outcome == "timeout":
                inquiry.cut_short = "each rerun of a hang would take the whole timeout"
            else:
                inquiry.conduct(partial(self._earlier, result))
            self._inquiries[result.case, cause] = inquiry
        return self._inquiries[result.case, cause]

    def _seek_conditions(self, group: Sequence[ResultLine]) -> None:
        cause, fruitless = group[0].cause, 0
        waiting = [each for each in group if each.case in self.plans]
        for _ in range(_INQUIRIES_PER_GROUP):
            waiting = [each for each in waiting if self.results[each.case].cause == cause]
            if not waiting or fruitless >= (1 if cause else _FRUITLESS_INQUIRIES):
                return
            example = waiting.pop(0)
            inquiry = self.inquiry(example)
            condition = next((each for each in inquiry.conditions if not cause or each.outranks_parameters), None)
            if condition:
                self._claim(example, inquiry, condition)
            else:
                fruitless += 1
                # This fault needs no condition, so no control would pass in its dtype.
                waiting = [each for each in waiting if each.dtype != example.dtype]

    def _confirmed(self, results: Sequence[ResultLine], condition: Condition) -> tuple[list[ResultLine], bool]:
        """Those of a sample whose control passes, and whether that is the whole sample."""
        sample, confirmed = _spread(results, _CONTROLS), []
        self._reruns.begin_step()
        with suppress(NoMoreReruns):
            for result in sample:
                if condition.control(self._failure(result), self._reruns):
                    confirmed.append(result)
        return confirmed, len(confirmed) == len(sample)

    def _claim(self, example: ResultLine, inquiry: Inquiry, condition: Condition) -> None:
        """Gives the condition's cause to the failures that were in it, as far as controls bear that out."""
        alike, rivals = symptom(example), defaultdict(list)
        sizes = Counter(each.cause for each in self.results.values())
        for each in self.results.values():
            # Beside unexplained failures, or far more of another cause, one that fits a model may do so by chance.
            weak = example.cause in (None, each.cause) or _MINOR * sizes[each.cause] <= sizes[example.cause]
            open_ = each.cause is None or (is_modelled(each.cause) and weak)
            if open_ and each.case != example.case and symptom(each) == alike and self._was_in(condition, each):
                rivals[each.cause].append(each)
        claimed, controls = [example], 0
        for results in rivals.values():
            confirmed, all_of_them = self._confirmed(results, condition)
            claimed += results if all_of_them else confirmed
            controls += len(confirmed)
        self._update([with_cause(each, condition.cause) for each in claimed])
        self.established.setdefault(finding_key(self.results[example.case]), Established(inquiry, condition, controls))

    def holds_for_all(self, results: Sequence[ResultLine], condition: Condition) -> bool:
        """Whether every failure was in the condition, and a sample passes without it."""
        # The sample goes first, because it mostly settles the matter, and each case has to be built.
        if not all(self._was_in(condition, each) for each in (*_spread(results, _CONTROLS), *results)):
            return False
        return self._confirmed(results, condition)[1]
