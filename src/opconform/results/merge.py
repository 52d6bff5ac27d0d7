"""Merges runs: shards, machines, backends and their versions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from opconform.errors import InputError
from opconform.results.file import Run
from opconform.results.finding import labelled
from opconform.results.forms import with_forms
from opconform.results.gate_lines import merged_gate, renamed_gate
from opconform.results.identity import backend_identity, key_identity
from opconform.results.model import BackendInfo, EndLine, FindingLine, Part, ResultLine, RunLine
from opconform.sources.catalogue.selection import Selection

Runs = Mapping[Path, Run]


def _refuse_other_rules(runs: Runs) -> None:
    """A case's id must mean the same case, judged the same way, in every run."""
    seen: dict[str, tuple[Path, object]] = {}
    for path, run in runs.items():
        facts: dict[str, object] = {
            "rules": run.header.rules,
            "releases of opconform": run.header.suite_version,
            "seeds": "those in the ids" if run.header.fuzz else run.header.selection.seed,
            "models or inputs": run.header.model.digest if run.header.model else "none",
        }
        facts |= {f"specs of {op}": info.digest for op, info in run.header.ops.items() if info.digest}
        for what, value in facts.items():
            first, earlier = seen.setdefault(what, (path, value))
            if earlier != value:
                raise InputError(
                    f"{first} and {path} cannot be merged: they used different {what} ({earlier} and {value}), "
                    "so their cases are not the same. `opconform diff` compares such runs."
                )


def _refuse_other_adapters(runs: Runs) -> None:
    """Results that would stand under one name and version must come from one adapter."""
    seen: dict[tuple[str, str], tuple[Path, BackendInfo]] = {}
    for path, run in runs.items():
        for info in (info for info in run.header.backends if info.usable):
            first, earlier = seen.setdefault((backend_identity(info), info.version), (path, info))
            if (earlier.runtime, earlier.adapter_digest) != (info.runtime, info.adapter_digest):
                raise InputError(
                    f"{first} and {path} cannot be merged: they used different adapters for {info.backend} "
                    f"({earlier.runtime} {earlier.adapter_digest} and {info.runtime} {info.adapter_digest}). "
                    "`opconform diff` compares such runs."
                )


def _with_version(info: BackendInfo) -> str:
    name, comma, options = (info.given or info.backend).partition(",")
    return f"{name.partition('==')[0].strip()}=={info.version}{comma}{options}"


def _new_labels(runs: Runs) -> dict[tuple[Path, str], str]:
    """Backends that were given alike get a column each if their versions differ, or two devices ran one case."""
    alike: dict[str, list[tuple[Path, BackendInfo]]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for path, run in runs.items():
        usable = [(info.given or info.backend, info) for info in run.header.backends if info.usable]
        own = Counter(key_identity(given) for given in {given for given, _ in usable})
        for given, info in usable:
            # `toy.py` joins another run's `./toy.py`. Within one run, two spellings are two backends.
            name = spellings.setdefault(key_identity(given), given) if own[key_identity(given)] == 1 else given
            alike[name].append((path, info))
    labels = {}
    for given, members in alike.items():
        versions = {info.version for _, info in members}
        for version in versions:
            twins = [(path, info) for path, info in members if info.version == version]
            cases: dict[str, set[str]] = {info.device: set() for _, info in twins}
            for path, info in twins if len(cases) > 1 else ():
                cases[info.device].update(
                    result.case for result in runs[path].results if result.backend == info.backend
                )
            overlap = sum(map(len, cases.values())) > len(set().union(*cases.values()))
            for path, info in twins:
                label = _with_version(info) if len(versions) > 1 else given
                labels[path, info.backend] = f"{label} on {info.device}" if overlap else label
    return labels


def _relabelled(run: Run, labels: Mapping[str, str]) -> Run:
    if not (changed := {old for old, new in labels.items() if old != new}):
        return run

    def renamed(line: BackendInfo | Part | ResultLine | FindingLine) -> dict[str, str]:
        return {"backend": labels.get(line.backend, line.backend)}

    backends = [
        info.model_copy(update=renamed(info) | {"given": info.given or info.backend}) for info in run.header.backends
    ]
    parts = tuple(part.model_copy(update=renamed(part)) for part in run.header.parts)

    gate = run.gate and renamed_gate(run.gate, labels, {})
    return replace(
        run,
        header=run.header.model_copy(update={"backends": backends, "parts": parts}),
        results=[own.model_copy(update=renamed(own)) if own.backend in changed else own for own in run.results],
        findings=[line.model_copy(update=renamed(line)) for line in run.findings],
        gate=gate,
    )


def _contradiction(runs: Runs, earlier: ResultLine, path: Path, result: ResultLine) -> InputError:
    first = next(source for source, run in runs.items() if any(own is earlier for own in run.results))
    return InputError(
        f"{first} and {path} contradict each other: on the same version of {result.backend}, "
        f"{result.case} is {earlier.outcome} in one and {result.outcome} in the other. "
        "`opconform diff` lists all that differs."
    )


def _results(runs: Runs) -> list[ResultLine]:
    kept: dict[str, dict[str, ResultLine]] = defaultdict(dict)
    firsts = []
    for path, run in runs.items():
        for result in run.results:
            own = kept[result.backend]
            if (earlier := own.get(result.case)) is None:
                own[result.case] = result
                firsts.append(result)
            elif result.outcome != "not-run":
                if earlier.outcome not in ("not-run", result.outcome):
                    raise _contradiction(runs, earlier, path, result)
                if earlier.outcome == "not-run" or (result.cause and not earlier.cause):
                    own[result.case] = result
    return [kept[result.backend][result.case] for result in firsts]


def _joined(facts: Iterable[Mapping[str, str]]) -> dict[str, str]:
    values: dict[str, dict[str, None]] = defaultdict(dict)
    for named in facts:
        for name, value in named.items():
            values[name] |= dict.fromkeys(value.split(" / "))
    return {name: " / ".join(seen) for name, seen in values.items()}


def _backends(runs: Sequence[Run]) -> list[BackendInfo]:
    """What was usable on any machine is usable. Versions of one backend end up side by side."""
    infos = [info for run in runs for info in run.header.backends]
    usable = {info.given or info.backend for info in infos if info.usable}
    groups: dict[str, list[BackendInfo]] = defaultdict(list)
    for info in infos:
        if info.usable or info.backend not in usable:
            groups[info.backend].append(info)
    merged = [
        group[0].model_copy(
            update={
                "requested": any(twin.requested for twin in group),
                "details": _joined(twin.details for twin in group),
                **_joined({"device": twin.device} for twin in group),
            }
        )
        for group in groups.values()
    ]
    names = [info.name for info in merged]
    return sorted(merged, key=lambda info: names.index(info.name))


def _parts(run: Run) -> Iterable[Part]:
    header = run.header
    if header.parts:
        return [part.model_copy(update={"finished": part.finished and bool(run.end)}) for part in header.parts]
    # Each machine may have its own path to the user's specs, whose digests were compared.
    selection = header.selection.model_copy(update={"specs": ()})
    return [
        Part(
            backend=info.backend,
            selection=selection,
            shard=header.shard,
            finished=info.usable and bool(run.end),
            environment=header.environment,
            profile=header.profile,
        )
        for info in header.backends
        if info.usable or info.requested
    ]


def as_a_share(run: Run) -> Run:
    """The run, with the word that the shards which it lacks were never meant to run."""
    parts = tuple(part.model_copy(update={"is_share": bool(part.shard)}) for part in _parts(run))
    return replace(run, header=run.header.model_copy(update={"parts": parts}))


def _header(runs: Sequence[Run], cases: int) -> RunLine:
    headers, backends = [run.header for run in runs], _backends(runs)
    first, usable = headers[0], {info.backend for info in backends if info.usable}
    alike = len({header.selection.model_copy(update={"specs": ()}) for header in headers}) == 1
    specs = tuple(dict.fromkeys(path for header in headers for path in header.selection.specs))
    coverage = [item for header in headers for item in header.coverage.items()]
    return first.model_copy(
        update={
            "started": min(header.started for header in headers),
            "selection": first.selection if alike else Selection(seed=first.selection.seed, specs=specs),
            "profile": first.profile if alike else None,
            "cases": cases,
            "shard": None,
            "environment": _joined(header.environment for header in headers),
            "backends": backends,
            "ops": {op: info for header in headers for op, info in header.ops.items()},
            "coverage": dict(coverage) | {op: covered for op, covered in coverage if covered.is_specified},
            "sweeps": {case: arguments for header in headers for case, arguments in header.sweeps.items()},
            "parts": tuple(part for run in runs for part in _parts(run) if part.backend in usable),
        }
    )


def _findings(runs: Sequence[Run]) -> list[FindingLine]:
    """Of several accounts of one finding, the one with the smallest reproduction, and the forms of all."""

    def size(line: FindingLine) -> float:
        return line.reproduction.elements if line.reproduction else float("inf")

    lines = sorted((line for run in runs for line in run.findings), key=size, reverse=True)
    kept: dict[tuple[str, str, str], FindingLine] = {}
    for line in lines:
        name = line.backend, line.op, line.key
        kept[name] = with_forms(line, kept[name].forms) if name in kept else line
    return list(kept.values())


def merge(runs: Runs) -> Run:
    """The result lists its parts, so that it says what is missing and can itself be merged with the rest."""
    (first, *others) = runs.values()
    if not others and not first.header.shard:
        return first
    _refuse_other_rules(runs)
    _refuse_other_adapters(runs)
    labels = _new_labels(runs)
    runs = {
        path: _relabelled(run, {old: new for (source, old), new in labels.items() if source == path})
        for path, run in runs.items()
    }
    results, sources = _results(runs), list(runs.values())
    finished = max(run.end.finished if run.end else run.header.started for run in sources)
    header = _header(sources, len({result.case for result in results}))
    end = EndLine(finished=finished, results=len(results))
    return labelled(Run(header, results, end, _findings(sources), merged_gate(sources)))
