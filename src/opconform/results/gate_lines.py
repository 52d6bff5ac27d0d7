"""What becomes of `gate` lines when runs are merged, or the parts of a sweep are joined."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from opconform.results.file import Run
from opconform.results.model import Departure, GateLine
from opconform.results.signature import same_signature, signature
from opconform.text import counted


def renamed_gate(gate: GateLine, backends: Mapping[str, str], cases: Mapping[str, str]) -> GateLine:
    """`backends` and `cases` give the new names of those that have one."""

    def renamed(ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(cases.get(case, case) for case in ids))

    def by_backend(listed: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        return {backends.get(backend, backend): renamed(ids) for backend, ids in listed.items()}

    departures = tuple(
        old.model_copy(update={"backend": backends.get(old.backend or "", old.backend), "cases": renamed(old.cases)})
        for old in gate.departures
    )
    return gate.model_copy(
        update={"departures": departures, "known": by_backend(gate.known), "uncovered": by_backend(gate.uncovered)}
    )


def _ungated(runs: Sequence[Run]) -> Iterator[Departure]:
    """One run's gate must not excuse a run that had none: there, only a pass needs no baseline."""
    gated = {(result.backend, result.case): result for run in runs if run.gate for result in run.results}
    unexcused: dict[tuple[str, str], set[str]] = defaultdict(set)
    for result in (result for run in runs if not run.gate for result in run.results):
        twin = gated.get((result.backend, result.case))
        if result.outcome in ("pass", "not-run") or (twin and same_signature(signature(twin), signature(result))):
            continue
        unexcused[result.backend, "failure" if result.failed else f"{result.outcome} case"].add(result.case)
    for (backend, noun), cases in unexcused.items():
        message, advice = f"{counted(len(cases), noun)} in a run with no baseline", "Give that run --baseline too."
        yield Departure(kind="not-gated", message=message, advice=advice, backend=backend, cases=tuple(sorted(cases)))


def _united(by_backend: Iterable[Mapping[str, tuple[str, ...]]]) -> dict[str, tuple[str, ...]]:
    united: dict[str, set[str]] = defaultdict(set)
    for backend, cases in (item for listed in by_backend for item in listed.items()):
        united[backend].update(cases)
    return {backend: tuple(sorted(cases)) for backend, cases in united.items()}


def merged_gate(runs: Sequence[Run]) -> GateLine | None:
    """None if no run was gated."""
    gates = [run.gate for run in runs if run.gate]
    if not gates:
        return None
    return GateLine(
        baseline=", ".join(dict.fromkeys(gate.baseline for gate in gates)),
        departures=(*dict.fromkeys(departure for gate in gates for departure in gate.departures), *_ungated(runs)),
        known=_united(gate.known for gate in gates),
        uncovered=_united(gate.uncovered for gate in gates),
        notes=tuple(dict.fromkeys(note for gate in gates for note in gate.notes)),
    )
