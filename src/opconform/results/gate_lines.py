"""What becomes of `gate` lines when runs are merged, or the parts of a sweep are joined."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from opconform.results.file import Run
from opconform.results.model import Departure, GateLine, ResultLine, ShardBaseline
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
    shards = tuple(old.model_copy(update={"backend": backends.get(old.backend, old.backend)}) for old in gate.shards)
    listed = {"known": by_backend(gate.known), "uncovered": by_backend(gate.uncovered)}
    entries = tuple(
        old.model_copy(
            update={
                "backend": backends.get(old.backend, old.backend),
                "cases": {outcome: renamed(ids) for outcome, ids in old.cases.items()},
            }
        )
        for old in gate.entries
    )
    return gate.model_copy(update={"departures": departures, "shards": shards, "entries": entries, **listed})


def _ungated(runs: Sequence[Run]) -> Iterator[Departure]:
    """One run's gate must not excuse a run that had none: there, only a pass needs no baseline."""
    gated: dict[str, dict[str, ResultLine]] = defaultdict(dict)
    for result in (result for run in runs if run.gate for result in run.results):
        gated[result.backend][result.case] = result
    unexcused: dict[tuple[str, str], set[str]] = defaultdict(set)
    for result in (result for run in runs if not run.gate for result in run.results):
        twin = gated[result.backend].get(result.case)
        if result.outcome in ("pass", "not-run") or (twin and same_signature(signature(twin), signature(result))):
            continue
        unexcused[result.backend, "failure" if result.failed else f"{result.outcome} case"].add(result.case)
    for (backend, noun), cases in unexcused.items():
        message, advice = f"{counted(len(cases), noun)} in a run with no baseline", "Give that run --baseline too."
        yield Departure(kind="not-gated", message=message, advice=advice, backend=backend, cases=tuple(sorted(cases)))


def _mixed_baselines(shards: Iterable[ShardBaseline]) -> Iterator[Departure]:
    """Shards that update one file each leave it different, and still have one baseline."""
    siblings = defaultdict(list)
    for shard in shards:
        siblings[shard.backend, shard.selection].append(shard)
    for (backend, _), group in siblings.items():
        update_one_file = all(shard.updated and shard.updated == group[0].updated for shard in group)
        if len({shard.digest for shard in group}) > 1 and not update_one_file:
            yield Departure(
                kind="mixed-baselines",
                message="its shards were gated against different baselines",
                advice="Give every shard the same baseline, and --update-baseline to all of them or to none.",
                backend=backend,
            )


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
    shards = tuple(shard for gate in gates for shard in gate.shards)
    departures = [*(departure for gate in gates for departure in gate.departures), *_mixed_baselines(shards)]
    return GateLine(
        baseline=", ".join(dict.fromkeys(gate.baseline for gate in gates)),
        departures=(*dict.fromkeys(departures), *_ungated(runs)),
        known=_united(gate.known for gate in gates),
        uncovered=_united(gate.uncovered for gate in gates),
        notes=tuple(dict.fromkeys(note for gate in gates for note in gate.notes)),
        shards=shards,
        entries=tuple(entry for gate in gates for entry in gate.entries),
    )
