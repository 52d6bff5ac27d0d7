"""Traces a failing graph to its faults. One that is known costs a few reruns, and a new one some dozens."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from opconform.diagnosis.graphs import narrowing
from opconform.diagnosis.graphs.core import Core
from opconform.diagnosis.graphs.graph import Graph
from opconform.diagnosis.graphs.names import with_plain_names
from opconform.diagnosis.graphs.needs import Need, with_needs
from opconform.diagnosis.graphs.placing import Place, place_of, stage_of
from opconform.diagnosis.graphs.rewrites import at_fault, is_last_needed, last_needed
from opconform.diagnosis.graphs.trials import Failing, Trials, symptom_in
from opconform.diagnosis.reruns import Reruns
from opconform.graph.case import Case
from opconform.results.messages import symptom
from opconform.results.model import ResultLine

_RERUNS_PER_GRAPH = 1_000
_TRIES = 3
_PLACES_TRIED = 4
_SHOWINGS_KEPT = 8


@dataclass(frozen=True)
class Showing:
    """One failure, shrunk by nodes."""

    failing: Failing
    incidental: frozenset[int]
    needs: Sequence[Need]
    last_rewrite: str | None
    """Of those that it needs."""
    result: ResultLine
    nodes: int
    """How many the whole graph had."""

    def plainest_first(self) -> tuple[object, ...]:
        graph = self.failing.graph
        size = sum(array.size for array in graph.given.values())
        return self.result.outcome != self.failing.outcome, len(graph.nodes), size, self.result.case


@dataclass(eq=False)
class Fault:
    """One form of a finding: the graphs that shrink alike."""

    name: str
    """As `OPS/KEY`. It comes from the shrunk graph alone, and so does not depend on what else failed."""
    place: Place
    rewrite: str | None
    """The one at fault."""
    cores: list[Core] = field(default_factory=list)
    """Those with which it was seen."""
    showings: list[Showing] = field(default_factory=list)
    """The plainest few."""
    errors: set[str] = field(default_factory=set)
    """The symptoms of the whole graphs that raised an error for it."""
    graphs: int = 0

    @property
    def example(self) -> Failing:
        return self.showings[0].failing


def _name(failing: Failing, core: Core, needs: Sequence[Need], finding: str = "") -> str:
    structure = core.structure(by_operand=failing.outcome.startswith("wrong"))  # a message tells the others apart
    facts = [structure, failing.symptom, failing.kind, sorted({need.name for need in needs}), finding]
    digest = hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:6]
    return f"{core.name}/{stage_of(failing)}-{failing.outcome}-{digest}"


def _is_akin(first: str, second: str) -> bool:
    """Whether one outcome may hide the other, and still describe it."""
    return first == second or (first.startswith("wrong") and second.startswith("wrong"))


class Faults:
    """Those of one backend that are known so far."""

    def __init__(self, reruns: Reruns) -> None:
        self._reruns = reruns
        self.by_name: dict[str, Fault] = {}
        self._rewrites: dict[str, str | None] = {}

    def may_be_known(self, result: ResultLine) -> bool:
        """A guess from the text of its program, with nothing built or run."""
        return any(
            core.ops and all(f"= {op}-" in result.program for op in core.ops)
            for fault in self.by_name.values()
            if fault.example.outcome == result.outcome
            for core in fault.cores
        )

    def traced(self, result: ResultLine, case: Case) -> list[Fault]:
        """All the faults that the failure shows, or none if it does not come back. May raise `NoMoreReruns`."""
        self._reruns.begin_step(_RERUNS_PER_GRAPH)
        graph, trials = Graph(with_plain_names(case), self._reruns.library), Trials(self._reruns)
        message = symptom(result)
        known = self._by_its_error(graph, message) or self._by_its_crash(graph, symptom_in(case, result), trials)
        faults = [known] if known else list(dict.fromkeys(self._by_shrinking(result, graph)))
        for fault in faults:
            fault.graphs += 1
            # What a wrong shape makes a later node say could come of any other wrong shape too.
            fault.errors |= {message} if result.outcome == fault.example.outcome == "error" else set()
        return faults

    def _known_in(self, graph: Graph) -> Iterator[tuple[Fault, Core, tuple[int, ...]]]:
        known = [(fault, core) for fault in self.by_name.values() for core in fault.cores]
        for fault, core in sorted(known, key=lambda pair: (len(pair[1].ops), -pair[0].graphs)):
            yield from ((fault, core, places) for places in islice(core.places_in(graph), _PLACES_TRIED))

    def _by_its_error(self, graph: Graph, seen: str) -> Fault | None:
        """The same message, from a graph that has the same ops joined in the same way, needs no rerun."""
        return next((fault for fault, _, _ in self._known_in(graph) if seen in fault.errors), None)

    def _by_its_crash(self, graph: Graph, seen: str, trials: Trials) -> Fault | None:
        """Each crash costs a new worker. So this shows only that the graph lives without any one of the ops."""
        for fault, _, places in self._known_in(graph) if seen.startswith(("crash", "timeout")) else ():
            if fault.example.symptom == seen:
                rests = (trials.tried(partial(graph.without, [place])) for place in places)
                return None if any(rest and rest.outcome == fault.example.outcome for rest in rests) else fault
        return None

    def _by_shrinking(self, result: ResultLine, graph: Graph) -> Iterator[Fault]:
        """When one fault is found its nodes are cut out, so that a common one does not hide a rare one."""
        for _ in range(_TRIES):
            trials = Trials(self._reruns)
            if (failing := trials.failing(graph)) and _is_akin(failing.outcome, result.outcome):
                break
        while failing and _is_akin(failing.outcome, result.outcome):
            failing = narrowing.in_one_run(failing, trials)
            part, settled = self._known_part(failing, trials)
            part = narrowing.smallest_part(part, trials, settled)
            core, incidental = narrowing.plainest(part, trials, settled)
            yield self._fault_of(core, incidental, result, len(graph.nodes), trials)
            culprits = {failing.graph.producers[name] for name in part.graph.producers}
            failing = None if result.outcome == "error" else trials.tried(partial(failing.graph.without, culprits))

    def _known_part(self, failing: Failing, trials: Trials) -> tuple[Failing, set[str]]:
        """The ops of a known fault, if they fail alone as the graph does. And the nodes that are then settled."""
        graph, tried = failing.graph, set()
        for fault, core, places in self._known_in(graph):
            known = fault.example
            around = frozenset(graph.with_neighbours(places) if core.needs_neighbours else places)
            if (known.symptom, known.kind) == (failing.symptom, failing.kind) and around not in tried:
                tried.add(around)
                part = trials.tried(partial(graph.only, around))
                if part and (part.symptom, part.kind) == (known.symptom, known.kind):
                    return part, set(map(graph.name_of, places)) if part.cured_by == known.cured_by else set()
        return failing, set()

    def _last_rewrite(self, failing: Failing, looks: str) -> str | None:
        """Two rewrites may spoil the same ops alike, so the last answer for such a graph is put to the test."""
        if looks not in self._rewrites or not is_last_needed(failing, self._rewrites[looks]):
            self._rewrites[looks] = last_needed(failing)
        return self._rewrites[looks]

    def _fault_of(
        self, failing: Failing, incidental: frozenset[int], result: ResultLine, nodes: int, trials: Trials
    ) -> Fault:
        needs: list[Need] = []
        if failing.outcome.startswith("wrong"):  # the others are told apart by their messages
            failing, needs = with_needs(failing, incidental, trials)
        core = Core.of(failing.graph, incidental)
        last = self._last_rewrite(failing, _name(failing, core, needs))
        rewrite = last and at_fault(failing, last)
        place = place_of(failing, core, rewrite)
        name = _name(failing, core, needs, place.finding)
        fault = self.by_name.setdefault(name, Fault(name, place, rewrite))
        fault.cores += [] if core in fault.cores else [core]
        showings = [*fault.showings, Showing(failing, incidental, needs, last, result, nodes)]
        fault.showings = sorted(showings, key=Showing.plainest_first)[:_SHOWINGS_KEPT]
        return fault
