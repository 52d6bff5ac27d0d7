"""Takes one backend's failing graphs to their findings, in the order that loses least if time runs out."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from opconform.diagnosis.graphs.faults import Fault, Faults
from opconform.diagnosis.graphs.trials import LARGE_GRAPH
from opconform.diagnosis.graphs.writeup import Writeup
from opconform.diagnosis.reruns import NoMoreReruns, Reruns
from opconform.engine.runner import DEATHS
from opconform.graph.case import Case
from opconform.results.causes import NOT_DETERMINISTIC
from opconform.results.finding import grouped, sentence
from opconform.results.model import BackendInfo, FindingLine, OpInfo, ResultLine

_NOT_AGAIN = "not-repeated"


def _nodes_in(result: ResultLine) -> int:
    return len(re.findall(r" = \w+-\d+\(", result.program))


def _cost(result: ResultLine) -> tuple[bool, bool]:
    """Each rerun of a hang takes the whole timeout, and a large graph takes many slow ones."""
    return result.outcome == "timeout", _nodes_in(result) > LARGE_GRAPH


def _in_order(result: ResultLine) -> tuple[object, ...]:
    return _cost(result), _nodes_in(result), result.case


def _slowest_last(writeup: Writeup) -> tuple[bool, bool]:
    example = writeup.fault.example
    return len(example.graph.nodes) > LARGE_GRAPH, example.outcome in DEATHS


class Triage:
    """Call `trace`, `shrink` and then `findings`. After Ctrl-C each can be called again, and goes on where it was."""

    def __init__(self, failures: Sequence[ResultLine], build: Callable[[ResultLine], Case], reruns: Reruns) -> None:
        unsettled = {"traced_to": None, "also_traced_to": (), "cause": None, "models": (), "fault": ""}
        self._failures = sorted((result.model_copy(update=unsettled) for result in failures), key=_in_order)
        self._build, self._reruns, self._faults = build, reruns, Faults(reruns)
        self._found: dict[str, list[Fault]] = {}
        self._why_not: dict[str, str] = {}
        """Both are by case."""
        self._shrunk: dict[str, Writeup] = {}
        """By finding."""

    def trace(self) -> None:
        """First the graphs that have the ops of no known fault, since a new one is most likely among those."""
        for _, alike in groupby(self._failures, _cost):
            later = []
            for result in alike:
                if self._faults.may_be_known(result):
                    later.append(result)
                else:
                    self._trace(result)
            for result in sorted(later, key=lambda result: result.outcome != "error"):
                self._trace(result)

    def _trace(self, result: ResultLine) -> None:
        if result.case in self._found or result.case in self._why_not:
            return
        try:
            self._reruns.check_open()
            self._found[result.case] = self._faults.traced(result, self._build(result))
        except NoMoreReruns as reason:
            self._why_not[result.case] = f"They were not shrunk: {reason}."
        except Exception as error:
            fault = f"{type(error).__name__}: {error}"
            self._why_not[result.case] = f"Shrinking failed through a fault in opconform, not in the backend: {fault}"

    def _cases(self) -> dict[Fault, list[str]]:
        cases = defaultdict(list)
        for case, faults in self._found.items():
            for fault in faults:
                cases[fault].append(case)
        return cases

    def _writeups(self) -> dict[str, Writeup]:
        """By finding."""
        forms = defaultdict(list)
        for fault in self._cases():
            forms[fault.place.finding].append(fault)
        return {name: self._shrunk.get(name) or Writeup(faults, self._reruns) for name, faults in forms.items()}

    def shrink(self) -> None:
        for writeup in sorted(self._writeups().values(), key=_slowest_last):
            if (name := writeup.fault.place.finding) not in self._shrunk:
                self._shrunk[name] = writeup
                writeup.shrink()

    def _memberships(self) -> dict[str, list[Fault]]:
        """By case. A graph with several faults goes to the rarest, and to any that would be left with no graph."""
        chosen = {
            case: [min(faults, key=lambda fault: (fault.graphs, fault.name))]
            for case, faults in self._found.items()
            if faults
        }
        covered = {fault for (fault,) in chosen.values()}
        for case, own in chosen.items():
            own += [fault for fault in self._found[case] if fault not in covered]
            covered.update(own)
        return chosen

    def findings(self, backend: BackendInfo, ops: Mapping[str, OpInfo]) -> tuple[list[ResultLine], list[FindingLine]]:
        """With the failures, each of which now names its finding."""
        results, memberships = list[ResultLine](), self._memberships()
        writeups, cases = self._writeups(), self._cases()
        for result in (result for result in self._failures if result.case in memberships):
            names = dict.fromkeys(fault.place.finding for fault in memberships[result.case])
            first, *others = (writeups[name].traced for name in names)
            results.append(result.model_copy(update=vars(first) | {"also_traced_to": tuple(others)}))
        lines = [writeup.line(backend, ops, cases) for writeup in writeups.values()]
        rest = [self._without_fault(result) for result in self._failures if result.case not in memberships]
        for (_, op, key), own in grouped(rest).items():
            said, evidence = self._account_of(own)
            lines.append(FindingLine(backend=backend.backend, op=op, key=key, sentence=said, evidence=evidence))
        return [*results, *rest], lines

    def _without_fault(self, result: ResultLine) -> ResultLine:
        if result.case not in self._found:
            return result
        name = f"{result.op}/{_NOT_AGAIN}-{result.outcome}"
        return result.model_copy(update={"traced_to": name, "cause": NOT_DETERMINISTIC})

    def _account_of(self, results: Sequence[ResultLine]) -> tuple[str, tuple[str, ...]]:
        if results[0].traced_to:
            said = f"Graphs had the outcome {results[0].outcome} in the run, and not again. These may be several bugs."
            return said, ("Each was run three more times. Its fault comes and goes, or needs the graphs before it.",)
        return sentence(results), tuple(dict.fromkeys(self._why_not[result.case] for result in results))[:4]
