"""Takes one backend's failing graphs to their findings, in the order that loses least if time runs out."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from opconform.diagnosis.graphs.faults import Fault, Faults
from opconform.diagnosis.graphs.writeup import Writeup
from opconform.diagnosis.reruns import NoMoreReruns, Reruns
from opconform.engine.runner import DEATHS
from opconform.graph.case import Case
from opconform.results.causes import NOT_DETERMINISTIC
from opconform.results.finding import grouped, sentence
from opconform.results.model import BackendInfo, FindingLine, OpInfo, ResultLine

_NOT_AGAIN = "not-repeated"


def _in_order(result: ResultLine) -> tuple[bool, int, str]:
    """Small graphs are quick to shrink, and each rerun of a hang takes the whole timeout."""
    return result.outcome == "timeout", result.program.count(" = "), result.case


class Triage:
    """Call `trace`, `shrink` and then `findings`. After Ctrl-C each can be called again, and goes on where it was."""

    def __init__(self, failures: Sequence[ResultLine], build: Callable[[ResultLine], Case], reruns: Reruns) -> None:
        unsettled = {"traced_to": None, "cause": None, "models": (), "fault": ""}
        self._failures = sorted((result.model_copy(update=unsettled) for result in failures), key=_in_order)
        self._build, self._reruns, self._faults = build, reruns, Faults(reruns)
        self._found: dict[str, list[Fault]] = {}
        self._why_not: dict[str, str] = {}
        """Both are by case."""
        self._writeups: dict[Fault, Writeup] = {}

    def trace(self) -> None:
        """First the graphs that have the ops of no known fault, since a new one is most likely among those."""
        later = []
        for result in self._failures:
            if result.outcome == "timeout" or self._faults.may_be_known(result):
                later.append(result)
            else:
                self._trace(result)
        for result in sorted(later, key=lambda result: (result.outcome == "timeout", result.outcome != "error")):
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

    def _members(self) -> dict[Fault, list[ResultLine]]:
        """A graph that shows several faults goes to the rarest."""
        members = defaultdict(list)
        for result in self._failures:
            if faults := self._found.get(result.case):
                members[min(faults, key=lambda fault: (fault.graphs, fault.name))].append(result)
        return members

    def shrink(self) -> None:
        for fault in sorted(self._members(), key=lambda fault: fault.example.outcome in DEATHS):
            if fault not in self._writeups:
                self._writeups[fault] = Writeup(fault, self._reruns)
                self._writeups[fault].shrink()

    def _also_shown(self, results: Sequence[ResultLine], members: Mapping[Fault, object]) -> list[str]:
        """A fault that no graph shows alone has no finding of its own."""
        unlisted = {fault: result for result in results for fault in self._found[result.case] if fault not in members}
        return [
            f"{result.case} shows another fault too, in {fault.core.name}: {fault.example.outcome}."
            for fault, result in unlisted.items()
        ]

    def findings(self, backend: BackendInfo, ops: Mapping[str, OpInfo]) -> tuple[list[ResultLine], list[FindingLine]]:
        """With the failures, each of which now names its finding."""
        results, lines, members = list[ResultLine](), list[FindingLine](), self._members()
        for fault, own in members.items():
            writeup = self._writeups.get(fault) or Writeup(fault, self._reruns)
            results += map(writeup.settled, own)
            lines.append(writeup.line(backend, ops, self._also_shown(own, members)))
        rest = [self._without_fault(result) for result in self._failures if not self._found.get(result.case)]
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
