"""The pass after a run: settles each failure's cause, and gives each finding its evidence and a reproduction."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from opconform.backends.registry import Backend
from opconform.cases.case import Case, Plan
from opconform.cases.selection import Suite
from opconform.diagnosis.conditions import Condition, Failure
from opconform.diagnosis.fitting import fitting_models
from opconform.diagnosis.inquiry import Inquiry
from opconform.diagnosis.reproduction import reproduce
from opconform.diagnosis.reruns import NoMoreReruns, Reruns, Start, started
from opconform.diagnosis.settle import fewest_causes, with_cause, without_coincidences
from opconform.limits import DEFAULT_TIMEOUT
from opconform.results.causes import cause_of, is_modelled, what_it_does
from opconform.results.file import Run
from opconform.results.finding import finding_key, grouped, sentence, symptom
from opconform.results.model import BackendInfo, FindingLine, OpInfo, ResultLine
from opconform.text import counted

_CONTROLS = 8
_INQUIRIES_PER_GROUP = 6
_FRUITLESS_INQUIRIES = 2
_EARLIER_CASES = 32
_SMALL = 2**12


def _blames_a_parameter(cause: str | None) -> bool:
    return cause is not None and cause.startswith(("parameter", "wrong-default"))


def _spread(items: Sequence[ResultLine], count: int) -> list[ResultLine]:
    step = max(1, len(items) - 1) / (count - 1)
    return list(items) if len(items) <= count else [items[round(place * step)] for place in range(count)]


class _Diagnosis:
    """Of one op on one backend."""

    def __init__(self, failures: Sequence[ResultLine], suite: Suite, plans: dict[str, Plan], reruns: Reruns) -> None:
        self._suite, self._plans, self._reruns = suite, plans, reruns
        self._order = {case: place for place, case in enumerate(plans)}
        self._inquiries: dict[tuple[str, str | None], Inquiry] = {}
        self._established: dict[str, tuple[Inquiry, Condition, int]] = {}
        """By finding: the inquiry that found its condition, and how many cases a control confirmed."""
        self.results = {each.case: each for each in sorted(failures, key=self._plainest_first)}

    def _plainest_first(self, result: ResultLine) -> tuple[object, ...]:
        """The order in which cases are taken as examples. It does not depend on the order of the results."""
        plan = self._plans.get(result.case)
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
        return self._suite.build(self._plans[result.case])

    def _failure(self, result: ResultLine) -> Failure:
        return Failure(self._build(result), result, self._suite.library)

    def _was_in(self, condition: Condition, result: ResultLine) -> bool:
        return not result.sweep and result.case in self._plans and condition.applies(self._failure(result))

    def _update(self, results: Sequence[ResultLine]) -> None:
        self.results |= {each.case: each for each in results}

    def _groups(self) -> list[list[ResultLine]]:
        groups = defaultdict(list)
        for result in self.results.values():
            groups[finding_key(result)].append(result)
        return list(groups.values())

    def settle(self) -> None:
        self._fit_sweeps()
        self._update(fewest_causes(list(self.results.values())))
        for wanted in (lambda cause: cause is None, _blames_a_parameter):
            for group in self._groups():
                if wanted(group[0].cause):
                    self._seek_conditions(group)
        self._update(without_coincidences(list(self.results.values())))

    def _fit_sweeps(self) -> None:
        """A sweep keeps no outputs, so models are tried on a small case of the inputs that failed."""
        self._reruns.begin_step()
        with suppress(NoMoreReruns):
            for result in [each for each in self.results.values() if each.sweep and each.case in self._plans]:
                seen = self._reruns.examine(self._build(result))
                if seen.expectation:
                    fit = fitting_models(
                        seen.case, seen.expectation, seen.observation, seen.verdict, self._suite.library
                    )
                    self._update([result.model_copy(update={"models": fit})])

    def _earlier(self, result: ResultLine) -> list[Case]:
        own = self._plans[result.case]
        before = list(self._plans.values())[: self._order[result.case]]
        alike = [each for each in before if (each.spec, each.dtype, each.layout) == (own.spec, own.dtype, own.layout)]
        return [self._suite.build(plan) for plan in alike[:_EARLIER_CASES]]

    def _inquiry(self, result: ResultLine) -> Inquiry:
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
        waiting = [each for each in group if each.case in self._plans]
        for _ in range(_INQUIRIES_PER_GROUP):
            waiting = [each for each in waiting if self.results[each.case].cause == cause]
            if not waiting or fruitless >= (1 if cause else _FRUITLESS_INQUIRIES):
                return
            example = waiting.pop(0)
            inquiry = self._inquiry(example)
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
        alike, rivals = symptom(example.outcome, example.message), defaultdict(list)
        for each in self.results.values():
            # Among unexplained failures, one that happens to fit a model may well have their cause.
            open_ = each.cause is None or (is_modelled(each.cause) and example.cause in (None, each.cause))
            related = symptom(each.outcome, each.message) == alike and each.case != example.case
            if open_ and related and self._was_in(condition, each):
                rivals[each.cause].append(each)
        claimed, controls = [example], 0
        for results in rivals.values():
            confirmed, all_of_them = self._confirmed(results, condition)
            claimed += results if all_of_them else confirmed
            controls += len(confirmed)
        self._update([with_cause(each, condition.cause) for each in claimed])
        self._established.setdefault(finding_key(self.results[example.case]), (inquiry, condition, controls))

    def findings(self, backend: BackendInfo, op: OpInfo | None) -> list[FindingLine]:
        return [self._finding(group, backend, op) for group in self._groups()]

    def _finding(self, results: list[ResultLine], backend: BackendInfo, op: OpInfo | None) -> FindingLine:
        example = results[0]
        line = partial(FindingLine, backend=example.backend, op=example.op, key=finding_key(example))
        evidence = _model_evidence(results)
        if example.case not in self._plans:
            return line(sentence=sentence(results), evidence=tuple(evidence))
        inquiry, named, controls = self._established.get(finding_key(example)) or (self._inquiry(example), None, 0)
        general = []
        for condition in inquiry.conditions:
            if condition is named:
                others = f" Its control also passed on {counted(controls, 'other case')}." if controls else ""
                evidence.append(condition.evidence + others)
                general.append(condition.words)
            elif self._holds_for_all(results, condition):
                evidence.append(condition.evidence)
                general.append(condition.words)
            else:
                evidence.append(f"In the reproduction, though not in every case: {condition.evidence}")
        if inquiry.cut_short:
            evidence.append(f"Reruns were cut short: {inquiry.cut_short}.")
        said = sentence(results, general if example.cause else ())
        reproduction = None
        with suppress(NoMoreReruns):
            reproduction = reproduce(inquiry, example, said, evidence, self._reruns, backend, op)
        return line(sentence=said, evidence=tuple(evidence), reproduction=reproduction)

    def _holds_for_all(self, results: Sequence[ResultLine], condition: Condition) -> bool:
        if not all(self._was_in(condition, each) for each in results):
            return False
        return self._confirmed(results, condition)[1]


def _model_evidence(results: Sequence[ResultLine]) -> list[str]:
    cause, op = results[0].cause, results[0].op
    if cause is None:
        return ["No model reproduces these outputs, and no rerun with one thing changed explains them."]
    used, rivals = Counter[str](), Counter[str]()
    for result in results:
        own = [model for model in result.models if cause_of(model) == cause or not is_modelled(cause)]
        used.update(own[:1])
        rivals.update({model for model in result.models if cause_of(model) != cause})
    if not is_modelled(cause) and used.total() < len(results):
        return []
    lines = [
        f"A model in which {op} {', and '.join(map(what_it_does, model.split('+')))} reproduces the actual output of "
        f"{counted(count, 'case')}."
        for model, count in sorted(used.items(), key=lambda item: (-item[1], item[0]))[:4]
    ]
    ties = sorted(model for model, count in rivals.items() if count == len(results) and is_modelled(cause))
    return lines + [f"These cases cannot tell that from a model in which it {what_it_does(each)}." for each in ties]


def explain(
    run: Run,
    suite: Suite,
    backends: Sequence[Backend] = (),
    timeout: float = DEFAULT_TIMEOUT,
    start: Start = started,
) -> Run:
    """The run with its causes settled, and a line for each finding. Only `backends` are run again."""
    plans, at_hand = {plan.id: plan for plan in suite.plans}, {backend.label: backend for backend in backends}
    failures: dict[str, dict[str, list[ResultLine]]] = defaultdict(lambda: defaultdict(list))
    for (backend, op, _), results in sorted(grouped(run.results).items()):
        failures[backend][op] += results
    settled, lines, interrupted = {}, [], False
    for info in run.header.backends:
        with closing(Reruns(at_hand.get(info.backend), suite.library, timeout, start)) as reruns:
            for op, results in failures[info.backend].items():
                while True:
                    if interrupted:
                        reruns.stop("they were interrupted")
                    try:
                        diagnosis = _Diagnosis(results, suite, plans, reruns)
                        diagnosis.settle()
                        lines += diagnosis.findings(info, run.header.ops.get(op))
                        break
                    except KeyboardInterrupt:  # the run itself is whole, so it still gets its reports
                        if interrupted:
                            raise
                        interrupted = True
                settled |= {(each.backend, each.case): each for each in diagnosis.results.values()}
    results = [settled.get((each.backend, each.case), each) for each in run.results]
    return replace(run, results=results, findings=lines)
