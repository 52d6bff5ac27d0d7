"""Gives a finding of graphs its sentence, its evidence and its reproduction."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from opconform.diagnosis.fitting import with_hypotheses
from opconform.diagnosis.graphs import wording
from opconform.diagnosis.graphs.faults import Fault
from opconform.diagnosis.graphs.needs import Need, needed_constants, with_needs
from opconform.diagnosis.graphs.pinning import can_be_pinned, pinned_text
from opconform.diagnosis.graphs.polishing import GraphShrinker
from opconform.diagnosis.graphs.rewrites import is_last_needed, needed_before
from opconform.diagnosis.graphs.trials import LARGE_GRAPH, OPTIMIZER, Trials
from opconform.diagnosis.reproduction import reproduce
from opconform.diagnosis.reruns import NoMoreReruns, Reruns
from opconform.diagnosis.variations import InvalidVariation
from opconform.errors import InputError
from opconform.results.causes import SYMPTOMS, cause_of
from opconform.results.forms import with_forms
from opconform.results.model import BackendInfo, FindingLine, Form, OpInfo, Traced
from opconform.text import counted, listed
from opconform.verdict.model import Verdict

_RERUNS = 400
_FEWEST_FITS = 4


def _hypothesis(fault: Fault) -> str | None:
    """For an op that is wrong alone, one that fits every graph tried. A few elements may fit by chance."""
    seen = [showing.failing.examination for showing in fault.showings]
    wrong = sum(own.verdict.mismatch.count for own in seen if own.verdict.mismatch)
    if max(wrong, len(seen)) < _FEWEST_FITS or any(len(own.case.program.nodes) > 1 for own in seen):
        return None
    first, *others = (with_hypotheses(replace(own, case=replace(own.case, tested=0))).hypotheses for own in seen)
    shared = (hypothesis for hypothesis in first if all(hypothesis in other for other in others))
    # A symptom takes many cases to tell from chance.
    return next((hypothesis for hypothesis in shared if cause_of(hypothesis) not in SYMPTOMS), None)


def _cause(fault: Fault) -> tuple[str | None, str | None]:
    """And the hypothesis that it comes from, if any."""
    if switch := fault.example.cured_by:
        return "only-with-optimizer" if switch == OPTIMIZER else f"only-with-{switch.replace('_', '-')}", None
    if len(fault.example.graph.nodes) > 1:
        return "only-in-a-chain", None
    hypothesis = _hypothesis(fault)
    return hypothesis and cause_of(hypothesis), hypothesis


def _commonest_first(fault: Fault) -> tuple[object, ...]:
    return -fault.graphs, fault.showings[0].plainest_first()


class Writeup:
    """The commonest of the finding's forms stands for it."""

    def __init__(self, faults: Sequence[Fault], reruns: Reruns) -> None:
        fault = min(faults, key=_commonest_first)
        self.fault, self._reruns, self._showing = fault, reruns, fault.showings[0]
        self._trials = Trials(reruns)
        self._shrinker = GraphShrinker(fault.example, self._trials)
        self._needs: Sequence[Need] = self._showing.needs
        self._alone: list[tuple[str, Verdict]] = []
        """Each op of a chain, and how it fares by itself."""
        self._notes: list[str] = []
        self._causes = {own: _cause(own) for own in faults}
        self._hypothesis = self._causes[fault][1]
        self._of_rewrites: list[str] = []

    @property
    def traced(self) -> Traced:
        """What explains only some of its forms is not the finding's cause."""
        cause, hypothesis = self._causes[self.fault] if len(set(self._causes.values())) == 1 else (None, None)
        return Traced(traced_to=self.fault.place.finding, cause=cause, models=(hypothesis,) if hypothesis else ())

    def shrink(self) -> None:
        shrinker = self._shrinker
        self._reruns.begin_step(_RERUNS)
        try:
            if len(shrinker.failing.graph.nodes) > LARGE_GRAPH:
                self._notes.append("Its shapes and values were left as they were, since each rerun of it is slow.")
                return
            if not self.fault.example.outcome.startswith("wrong"):
                self._find_needs()
            self._try_each_alone()
            shrinker.polish()
            self._reruns.begin_step(_RERUNS)
            self._find_needs()  # with shorter axes, more attributes can go
            self._needs = [*self._needs, *needed_constants(shrinker.failing, self._trials)]
            shrinker.name_plainly()
            self._try_without_the_rewrite()
        except NoMoreReruns as reason:
            self._notes.append(f"Its shapes and values may not be the smallest: {reason}.")
        except Exception as error:  # what was shrunk so far stands
            self._notes.append(f"Shrinking it further failed through a fault in opconform: {error!r}")

    def _find_needs(self) -> None:
        failing, needs = with_needs(self._shrinker.failing, self._showing.incidental, self._trials)
        if self._shrinker.shows_it_as_well(failing):
            self._needs = needs
            self._shrinker.go_on_with(failing)

    def _try_without_the_rewrite(self) -> None:
        """A plainer graph may have come to fail by another. The graph that was traced then stands."""
        rewrite, last = self.fault.rewrite, self._showing.last_rewrite
        if not (rewrite and last):
            return
        if not is_last_needed(self._shrinker.failing, last):
            self._shrinker, self._needs = GraphShrinker(self.fault.example, self._trials), self._showing.needs
        failing = self._shrinker.failing
        self._of_rewrites.append(wording.rewrite_evidence(rewrite, failing.without(left_out=[rewrite]).verdict))
        if other := needed_before(failing, last) if rewrite == last else last:
            self._of_rewrites.append(f"It takes the rewrite {other} too.")

    def _try_each_alone(self) -> None:
        graph = self._shrinker.failing.graph
        try:
            parts = [graph.only([place]).case for place in graph.places] if len(graph.nodes) > 1 else []
        except InvalidVariation:
            return
        verdicts = [self._reruns.examine(part).verdict for part in parts]
        self._alone = list(zip((node.op for node in graph.nodes), verdicts, strict=False))

    def _evidence(self) -> list[str]:
        failing, showing = self._shrinker.failing, self._showing
        nodes = failing.graph.nodes
        evidence = [wording.switch_evidence(failing), *self._of_rewrites]
        evidence += filter(None, dict.fromkeys(fault.place.evidence for fault in self._causes))
        if len(nodes) < showing.nodes:
            evidence.append(f"It was shrunk from a graph of {counted(showing.nodes, 'node')} to {len(nodes)}.")
        if wording.are_right(self._alone):
            evidence.append("Each op passes alone, on the values that reach it in the graph.")
        if stand_ins := list(dict.fromkeys(nodes[place].op for place in sorted(showing.incidental))):
            evidence.append(
                f"Only a node is needed in the place of {listed(stand_ins)}: it first failed with another op."
            )
        if self._hypothesis:
            evidence.append(f"That reproduces the actual output in each graph tried: {len(self.fault.showings)}.")
        evidence += dict.fromkeys(need.evidence for need in self._needs)
        evidence += [own.evidence for own in self._shrinker.conditions if own.cause != "only-when-empty"]
        return [*evidence, *self._notes]

    def _form(self, fault: Fault, cases: Sequence[str]) -> Form:
        showing = fault.showings[0]
        failing, needs = (
            (self._shrinker.failing, self._needs) if fault is self.fault else (fault.example, showing.needs)
        )
        said = wording.sentence(failing, showing.incidental, needs, self._causes[fault][1])
        return Form(name=fault.name, sentence=said, cases=tuple(dict.fromkeys([showing.result.case, *cases])))

    def line(
        self, backend: BackendInfo, ops: Mapping[str, OpInfo], cases: Mapping[Fault, Sequence[str]]
    ) -> FindingLine:
        """`cases` are the graphs that have each form."""
        fault, failing = self.fault, self._shrinker.failing
        subject, _, key = fault.place.finding.partition("/")
        forms = {own: self._form(own, cases[own]) for own in self._causes}
        said = f"{forms[fault].sentence} {wording.blame(failing, fault.rewrite, self._alone)}"
        line = FindingLine(
            backend=backend.backend, op=subject, key=key, sentence=said, evidence=tuple(self._evidence())
        )
        line = with_forms(line, forms.values())
        evidence, op = line.evidence, ops.get(fault.name.partition("/")[0])
        try:
            made = reproduce(self._shrinker, self._showing.result, said, evidence, self._reruns, backend, op)
        except (InputError, NoMoreReruns) as error:  # a vendor's template
            return line.model_copy(update={"evidence": (*evidence, f"There is no script: {error}")})
        graph = failing.graph
        if made and can_be_pinned(graph):
            why = f"On {backend.runtime} {backend.version}: {said}"
            source = f"The case {self._showing.result.case}, shrunk."
            made = made.model_copy(update={"pinned": pinned_text(graph, fault.name, why, source)})
        return line.model_copy(update={"reproduction": made})
