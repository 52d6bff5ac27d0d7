"""Answers questions that need no case to be run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from opconform.api.arguments import Names, as_tuple, selection_of
from opconform.engine.startup import choose_backends, start_backends
from opconform.errors import InputError
from opconform.lint.empty_passes import check_for_empty_passes
from opconform.lint.patterns import check_pattern_for_empty_passes, preflight_pattern
from opconform.lint.preflight import load_suite, preflight
from opconform.results.model import BackendInfo
from opconform.sources.catalogue.selection import Suite
from opconform.spec.library import Library, load_user_file, spec_files

_File = TypeVar("_File")


def describe_backends(backends: Names | None = None, python: str | None = None) -> list[BackendInfo]:
    """Starts those named, or else all that are known, to see which are usable. Those come first."""
    labels = as_tuple(backends)
    with start_backends(choose_backends(labels, python), requested=bool(labels)) as started:
        return sorted((backend.info for backend in started), key=lambda info: (not info.usable, info.backend))


def select_cases(
    profile: str | None = None,
    ops: Names | None = None,
    dtypes: Names | None = None,
    cases: Names | None = None,
    specs: Names | None = None,
    seed: int = 0,
    opset: int | None = None,
) -> Suite:
    """The cases that `run` would run with these arguments."""
    return load_suite(selection_of(profile, ops, dtypes, cases, specs, seed, opset))


@dataclass(frozen=True)
class LintReport:
    files: list[Path]
    errors: list[InputError] = field(default_factory=list)
    warnings: list[InputError] = field(default_factory=list)


def _check(
    report: LintReport, library: Library, file: _File, *checks: Callable[[_File, Library], list[InputError]]
) -> None:
    """Each check needs the one before it to have passed."""
    try:
        for check in checks:
            report.warnings.extend(check(file, library))
    except InputError as error:
        report.errors.append(error)


def lint_specs(paths: Sequence[Path]) -> LintReport:
    """Finds the first error of each spec, so that one bad file hides no other's."""
    report, readable = LintReport(spec_files(paths)), []
    for file in report.files:
        try:
            load_user_file(file)
            readable.append(file)
        except InputError as error:
            report.errors.append(error)
    # Together, because one spec's chains may use another.
    library = Library(readable)
    for spec in library.user_specs:
        _check(report, library, spec, preflight, check_for_empty_passes)
    for pattern in library.user_patterns:
        _check(report, library, pattern, preflight_pattern, check_pattern_for_empty_passes)
    return report
