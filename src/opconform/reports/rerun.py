"""The commands that give a result again, as lists of words."""

from collections.abc import Iterable
from dataclasses import dataclass

from opconform.results.model import BackendInfo, RunLine
from opconform.sources.sweep.parts import PART, WHOLE


@dataclass(frozen=True)
class Rerun:
    """How to get one backend's results again."""

    case: list[str] | None
    """For an ordinary case, to be followed by its id. None for a device, whose outputs came back as files."""
    sweeps: dict[str, list[str] | None]
    """By the id of a sweep or of a part of one. None where the run did not record the sweep's options."""
    export: list[str] | None
    """For a device."""
    check: list[str] | None = None
    """For every case of a model."""


def _option(flag: str, value: object) -> list[str]:
    return [] if value is None else [flag, str(value)]


def _specs(header: RunLine) -> list[str]:
    return [word for path in header.selection.specs for word in ("--specs", path)]


def _seed(header: RunLine) -> list[str]:
    return _option("--seed", header.selection.seed or None)


def _backend(info: BackendInfo) -> list[str]:
    return ["-b", info.given or info.backend, *_option("--python", info.python), *_option("--timeout", info.timeout)]


def _profile(header: RunLine) -> list[str]:
    """Only a profile that was asked for: the default one also takes in a user's own ops, and a named one does not."""
    return _option("--profile", header.profile if header.selection.profile else None)


def _whole_sweep(case: str) -> str | None:
    """The id of the sweep that this case is, or is a part of."""
    if case.endswith(f"/{WHOLE}"):
        return case
    part = PART.fullmatch(case) if f"/{WHOLE}-" in case else None
    return part["whole"] if part else None


def rerun_commands(header: RunLine, info: BackendInfo, cases: Iterable[str]) -> Rerun:
    """`cases` are the ids that the run has."""
    if info.export is not None:
        return Rerun(None, {}, ["opconform", "judge", info.export])
    if header.model:
        chosen = ["--as", info.simulates] if info.simulates else _backend(info)
        words = ["opconform", "check", *header.model.arguments, *chosen, *_specs(header), *_seed(header)]
        return Rerun(None, {}, None, words if header.model.arguments else None)
    sweeps: dict[str, list[str] | None] = {}
    for case in cases:
        if whole := _whole_sweep(case):
            options = header.sweeps.get(whole)
            sweeps[case] = ["opconform", "sweep", *_backend(info), *options, *_specs(header)] if options else None
    words = ["opconform", "run", *_backend(info), *_profile(header), *_specs(header), *_seed(header), "--case"]
    return Rerun(words, sweeps, None)


def show_command(header: RunLine) -> list[str]:
    """To be followed by a case's id."""
    return ["opconform", "show", *_specs(header), *_seed(header)]
