"""Gives results one at a time, for a test runner that decides the order itself."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from opconform.api.arguments import Names, as_tuple, selection_of
from opconform.diagnosis.fitting import with_hypotheses
from opconform.engine.inline import inline_scheduler
from opconform.engine.runner import Judged, Workload
from opconform.engine.startup import choose_backends
from opconform.errors import InputError
from opconform.floating_point import standard_floating_point
from opconform.gate.check import ADVICE
from opconform.gate.gating import open_gate
from opconform.limits import DEFAULT_TIMEOUT
from opconform.lint.preflight import load_suite
from opconform.results.model import BackendInfo, ResultLine

Pair = tuple[str, str]
"""A backend's label and a case's id."""


@dataclass(frozen=True)
class GatedResult:
    result: ResultLine
    departure: str = ""
    """How it departs from the baseline, and what to do about that."""
    excuse: str = ""
    """Why the baseline lets it fail: its entry and reason, or that the case is not covered."""


class CaseSession:
    """Its workers last until `close`. The arguments are those of `run`, and bad ones raise `InputError` at once."""

    @standard_floating_point()
    def __init__(
        self,
        backends: Names | None = None,
        *,
        profile: str | None = None,
        ops: Names | None = None,
        dtypes: Names | None = None,
        cases: Names | None = None,
        specs: Names | None = None,
        seed: int = 0,
        opset: int | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        python: str | None = None,
        baseline: str | None = None,
    ) -> None:
        labels = as_tuple(backends)
        self.requested = bool(labels)
        chosen = {backend.label: backend for backend in choose_backends(labels, python)}
        self.selection = selection_of(profile, ops, dtypes, cases, specs, seed, opset)
        self._suite = load_suite(self.selection)
        self._gate = open_gate(Path(baseline) if baseline else None, self._suite.library, seed)
        self._entries = {entry.id: entry for entry in self._suite.entries()}
        review = self._gate.reviewing(with_hypotheses) if self._gate else with_hypotheses
        workload = Workload[None](self._suite, timeout, review, requested=self.requested)
        self._resources = ExitStack()
        self._scheduler = self._resources.enter_context(inline_scheduler(workload, chosen))
        self._backends: dict[str, BackendInfo] = {}
        self._announced: dict[Pair, None] = {}
        self._stream: Iterator[Judged[None]] = iter(())
        self._done: dict[Pair, ResultLine] = {}

    def close(self) -> None:
        self._resources.close()

    def start(self) -> list[Pair]:
        """Starts the backends, and lists each case on each usable one. Raises if one that was named is not usable."""
        self._backends = self._backends or {info.backend: info for info in self._scheduler.start()}
        usable = [label for label, info in self._backends.items() if info.usable]
        reasons = [f"{label} is not usable: {info.reason}" for label, info in self._backends.items() if not info.usable]
        if reasons and (self.requested or not usable):
            raise InputError("; ".join(reasons))
        return [(label, case) for label in usable for case in self._entries]

    def departures_beside_the_cases(self) -> list[str]:
        """Those that no result shows, such as an expired entry whose cases are not selected."""
        departures = self._gate.backend_departures(list(self._backends.values())) if self._gate else []
        return [f"{found.kind}: {found.backend}: {found.message}. {found.advice}" for found in departures]

    def announce(self, pairs: Iterable[Pair]) -> None:
        """Says which results will be asked for, so that their cases can be run in batches."""
        self._announced = dict.fromkeys(pairs)

    def result(self, pair: Pair) -> GatedResult:
        with standard_floating_point():
            while pair not in self._done:
                if judged := next(self._stream, None):
                    finished = judged.result.backend, judged.result.case
                    self._done[finished] = judged.result
                    self._announced.pop(finished, None)
                else:
                    self._stream = self._results({pair: None} | self._announced)
        return self._gated(self._done.pop(pair))

    def _results(self, pairs: Iterable[Pair]) -> Iterator[Judged[None]]:
        entries = defaultdict(list)
        for label, case in pairs:
            entries[label].append(self._entries[case])
        # One backend at a time, since its tests come together and no other's should wait behind them.
        first = next(iter(entries))
        return self._scheduler.results({first: entries[first]})

    def _gated(self, result: ResultLine) -> GatedResult:
        if self._gate is None:
            return GatedResult(result)
        backend = self._backends[result.backend]
        if found := self._gate.deviation(backend, result):
            words = f"{found.kind}: {found.detail}. {ADVICE[found.kind]}"
            return GatedResult(result, departure=words) if found.departs else GatedResult(result, excuse=words)
        if not result.failed:
            return GatedResult(result)
        known = self._gate.known(backend, result)
        return GatedResult(result, excuse=f"{known.name}: {known.entry.reason or known.entry.summary}")
