"""Holds the hypotheses that fit one op's failures against new inputs and other settings, on the real backend."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from opconform.diagnosis.challenges import Challenger, Standing, can_be_refuted, observed_in
from opconform.diagnosis.hypotheses import predictions_of
from opconform.diagnosis.reruns import NoMoreReruns, Reruns
from opconform.diagnosis.settle import chosen_model, fewest_causes, without
from opconform.results.causes import FITTED_AS_A_WHOLE, SOME_VALUES, cause_of
from opconform.results.model import ResultLine
from opconform.sources.catalogue.plan import Plan
from opconform.sources.source import Entry, Source

_MIDDLING = range(64, 2**12 + 1)
"""Elements of a case that has whole vectors, and is cheap to run."""
_HOLD_AT_EVERY_SETTING: tuple[Callable[[str], bool], ...] = (
    lambda hypothesis: cause_of(hypothesis) == "parameter-rounded",
    lambda hypothesis: hypothesis.endswith(":comparison"),
)


def _differs_in_setting(plan: Plan, other: Plan) -> bool:
    alike = (plan.version, plan.types, plan.form, plan.layout) == (other.version, other.types, other.form, other.layout)
    return alike and plan.scenario is other.scenario


class Refuter:
    def __init__(self, source: Source, entries: Mapping[str, Entry], plans: Mapping[str, Plan], reruns: Reruns) -> None:
        """`entries` and `plans` are the op's, by id."""
        self._source, self._entries, self._plans, self._reruns = source, entries, plans, reruns
        self._challengers: dict[str, Challenger] = {}
        self.standings: dict[tuple[str, str], Standing] = {}
        """What became of each hypothesis on new inputs, by dtype."""

    def unrefuted(self, failures: Sequence[ResultLine]) -> list[ResultLine]:
        """Each with the best cause that is left. When one falls, another takes its cases, and is tried in turn."""
        left = fewest_causes(failures)
        self._reruns.begin_step()
        with suppress(NoMoreReruns):
            while waiting := self._unchallenged(left):
                for (hypothesis, dtype), case in waiting.items():
                    self.standings[hypothesis, dtype] = self._challenger(case).standing(hypothesis)
                    if self.standings[hypothesis, dtype] == "refuted":
                        rest = [without(one, hypothesis.__eq__) if one.dtype == dtype else one for one in left]
                        left = fewest_causes(rest)
        for is_doubtful in _HOLD_AT_EVERY_SETTING:
            hypotheses, refuted = self._at_other_settings(left, is_doubtful)
            if refuted and refuted == hypotheses:
                left = fewest_causes([without(failure, is_doubtful) for failure in left])
        return left

    def with_ignoring_limited(self, failures: Sequence[ResultLine]) -> list[ResultLine]:
        """A backend that takes a 0 for an absent parameter ignores only some of its values."""
        _, heeded = self._at_other_settings(failures, lambda hypothesis: cause_of(hypothesis) == "parameter-ignored")

        def limited(model: str) -> str:
            return "+".join(one.replace(":", f":{SOME_VALUES}") if one in heeded else one for one in model.split("+"))

        return [one.model_copy(update={"models": tuple(map(limited, one.models))}) for one in failures]

    def _challenger(self, case: str) -> Challenger:
        if case not in self._challengers:
            self._challengers[case] = Challenger(self._source.case(self._entries[case]), self._reruns)
        return self._challengers[case]

    def _unchallenged(self, failures: Sequence[ResultLine]) -> dict[tuple[str, str], str]:
        """By hypothesis and dtype, the case with which to do it."""
        waiting: dict[tuple[str, str], str] = {}
        suitable = [one for one in failures if one.mismatch and one.case in self._entries and not one.sweep]
        for failure in sorted(suitable, key=lambda one: one.elements not in _MIDDLING):
            for hypothesis in filter(None, chosen_model(failure).split("+")):
                is_of_a_model = failure.nodes and cause_of(hypothesis) in FITTED_AS_A_WHOLE
                if can_be_refuted(hypothesis) and not is_of_a_model:
                    waiting.setdefault((hypothesis, failure.dtype), failure.case)
        return {key: case for key, case in waiting.items() if key not in self.standings}

    def _at_other_settings(
        self, failures: Sequence[ResultLine], is_doubtful: Callable[[str], bool]
    ) -> tuple[set[str], set[str]]:
        """The hypotheses of one example's cause, and those of them that a setting refutes by passing."""
        for example in (one for one in failures if one.case in self._plans and not one.sweep):
            hypotheses = {model for model in example.models if cause_of(model) == example.cause}
            if any(map(is_doubtful, hypotheses)):
                break
        else:
            return set(), set()
        failing, refuted = {failure.case for failure in failures}, set[str]()
        self._reruns.begin_step()
        with suppress(NoMoreReruns):
            for plan in self._plans.values():
                is_sibling = plan.id not in failing and _differs_in_setting(plan, self._plans[example.case])
                if is_sibling and hypotheses - refuted:
                    refuted |= self._refuted_by(plan.id, str(example.cause))
        return hypotheses, hypotheses & refuted

    def _refuted_by(self, case: str, cause: str) -> set[str]:
        seen = self._reruns.examine(self._source.case(self._entries[case]))
        observed = observed_in(seen) if seen.verdict.outcome == "pass" and seen.verdict.elements else None
        made = predictions_of(cause, observed) if observed else []
        return {prediction.hypothesis for prediction in made if prediction.refutations.any()}
