"""Finds the release of a runtime that brought a fault, and the one that mended it."""

import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import FrameType
from typing import Any

from packaging.version import InvalidVersion, Version

from opconform.api.checking import check
from opconform.api.report import report_on
from opconform.api.running import run_suite, working_in
from opconform.backends.listing import releases_of
from opconform.backends.process import NotUsable
from opconform.backends.registry import Backend, resolve
from opconform.bisection.history import History, histories
from opconform.bisection.search import next_place
from opconform.bisection.trials import Trial
from opconform.bisection.wording import account
from opconform.engine.run import RunOptions
from opconform.errors import InputError
from opconform.lint.preflight import load_suite
from opconform.results.file import FILE_NAME, Run, write_run
from opconform.results.folder import BISECTION, clear_reports, refuse_foreign
from opconform.results.listener import SILENT, Listener
from opconform.results.merge import merge
from opconform.results.status import FAILED, INCOMPLETE, OK
from opconform.sources.catalogue.selection import Selection
from opconform.sources.model.loading import load_model
from opconform.text import counted, printable

Attempt = Callable[[str], Run]
"""Runs the cases or the model on a backend, which is named as for `-b`."""


@dataclass(frozen=True)
class Bisection:
    status: int
    text: str
    page: Path | None = None
    """The report that has a column for each release."""


def running_cases(selection: Selection, jobs: int | None, timeout: float, python: str | None) -> Attempt:
    """Failures are not run again for their causes, since only their outcomes are needed."""
    suite, options = load_suite(selection), RunOptions(jobs=jobs, timeout=timeout, python=python, diagnosis_time=0)
    return lambda backend: run_suite(suite, replace(options, backends=[backend]), None, None).overview.run


def checking_model(model: Path, **arguments: Any) -> Attempt:
    """`arguments` are those of `check`."""
    load_model(model)  # a file that is no model should cost no install
    return lambda backend: check(model, backend, **arguments).overview.run


def _bound(flag: str, text: str | None) -> Version | None:
    try:
        return None if text is None else Version(text)
    except InvalidVersion:
        raise InputError(f"{flag} {text}: give a version, such as 1.21.1") from None


def _releases(backend: Backend, oldest: str | None, newest: str | None) -> list[Version]:
    """A pre-release counts only if it is named, or if there is nothing else."""
    if backend.releases is None:
        raise InputError(f"backend '{backend.label}': it has no backend.yaml that declares `releases`")
    low, high, named = _bound("--from", oldest), _bound("--to", newest), _bound("-b", backend.release)
    if low and high and low > high:
        raise InputError(f"--from {oldest} is later than --to {newest}")
    listed = releases_of(backend.releases.package)
    within = [release for release in listed if (low or release) <= release <= (high or release)]
    known = f"{backend.releases.package} has releases from {listed[0]} to {listed[-1]}"
    if not within:
        raise InputError(f"no release lies between --from and --to. {known}.")
    if named and named not in within:
        where = "between --from and --to" if named in listed else "in the package index"
        raise InputError(f"backend '{backend.label}': that release is not {where}. {known}.")
    return [release for release in within if not release.is_prerelease or release in (low, high, named)] or within


def _at_release(backend: Backend, release: Version) -> str:
    head, comma, options = backend.label.partition(",")
    return f"{head.partition('==')[0].strip()}=={release}{comma}{options}"


def _status(found: Sequence[History], *, is_finished: bool) -> int:
    if not is_finished or not any(history.places("right", "wrong") for history in found):
        return INCOMPLETE
    if any(history.failure for history in found):
        return FAILED
    return INCOMPLETE if any(history.is_suspect for history in found) else OK


def _uninterrupted(attempt: Attempt, backend: str) -> Run:
    """Diagnosis takes a Ctrl-C for the wish to cut it short, and returns as usual. The search must stop too."""
    noticed = []

    def notice(number: int, _: FrameType | None) -> None:
        noticed.append(number)
        raise KeyboardInterrupt

    ending = [own for own in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(own) is signal.default_int_handler]
    try:
        for number in ending:
            signal.signal(number, notice)
        run = attempt(backend)
    finally:
        for number in ending:
            signal.signal(number, signal.default_int_handler)
    if noticed or not run.end:
        raise KeyboardInterrupt
    return run


def _trial(attempt: Attempt, backend: Backend, release: Version, *, is_input_good: bool) -> Trial:
    """Once a release has taken the user's input, what another refuses, such as an option, is its own lack."""
    try:
        return Trial(str(release), _uninterrupted(attempt, _at_release(backend, release)))
    except InputError as error:
        if not is_input_good:
            raise
        return Trial(str(release), None, str(error))


def _save(
    trials: Mapping[int, Trial], found: Sequence[History], text: str, out: Path, listener: Listener
) -> Path | None:
    """The report leaves out the releases on which nothing was judged, or it would call itself incomplete."""
    judged = sorted({place for history in found for place in history.places("right", "wrong")})
    runs = {Path(trials[place].release): run for place in judged or sorted(trials) if (run := trials[place].run)}
    if not runs:
        return None
    clear_reports(out)
    (out / BISECTION).write_text(f"{text}\n", encoding="utf-8")
    try:
        merged = merge(runs)
    except InputError as error:  # two releases may give one version, and differ
        (out / FILE_NAME).unlink(missing_ok=True)
        listener.say(f"There is no report: {error}")
        return None
    write_run(merged, out)
    report_on(merged, out)
    return out / "report.html"


def bisect(
    backend: str,
    prepare: Callable[[], Attempt],
    out: Path,
    *,
    oldest: str | None = None,
    newest: str | None = None,
    every: bool = False,
    listener: Listener = SILENT,
) -> Bisection:
    """A release in `backend`, as in `NAME==VERSION`, is tried first, and its failure is the fault to follow."""
    with working_in(out):
        refuse_foreign(out, BISECTION)
        resolved, attempt = resolve(backend), prepare()
        try:
            releases = _releases(resolved, oldest, newest)
        except NotUsable as reason:
            return Bisection(INCOMPLETE, "\n".join(map(printable, f"Incomplete: {reason}".splitlines())))
        named = releases.index(Version(resolved.release)) if resolved.release else None
        first = [*([] if named is None else [named]), *(reversed(range(len(releases))) if every else ())]
        trials: dict[int, Trial] = {}

        def following() -> int | None:
            if untried := [place for place in first if place not in trials]:
                return untried[0]
            return next_place(len(releases), trials, [history.states for history in histories(trials, named)])

        listener.say(f"Searching {counted(len(releases), 'release')}, from {releases[0]} to {releases[-1]}.")
        is_finished = True
        try:
            while (place := following()) is not None:
                listener.say(f"Trying {releases[place]}")
                is_input_good = any(trial.results for trial in trials.values())
                trials[place] = _trial(attempt, resolved, releases[place], is_input_good=is_input_good)
        except KeyboardInterrupt:
            is_finished = False
        found = histories(trials, named) if trials else []
        lines = account(f"Bisection of {resolved.name}", [*map(str, releases)], found, is_finished=is_finished)
        text = "\n".join(map(printable, lines))
        return Bisection(_status(found, is_finished=is_finished), text, _save(trials, found, text, out, listener))
