"""Turns a result into pytest's pass, skip, expected failure or failure."""

import shlex
from collections.abc import Iterator

import pytest

from opconform.api.session import CaseSession, GatedResult
from opconform.results.model import ResultLine
from opconform.text import counted, printable


def _account(result: ResultLine, session: CaseSession) -> Iterator[str]:
    yield f"{result.outcome}: {result.message}".removesuffix(": ")
    if mismatch := result.mismatch:
        yield f"{mismatch.output} has {counted(mismatch.count, 'wrong element')}:"
        for element in mismatch.elements:
            inputs = ", ".join(f"{name}={number.text}" for name, number in element.inputs.items())
            yield f"  {inputs}: expected {' or '.join(map(str, element.expected))}, got {element.actual.text}"
    yield from filter(None, (result.program, result.mapping, result.stdout))
    selection = session.selection
    specs = [argument for path in selection.specs for argument in ("--specs", path)]
    seed = ["--seed", str(selection.seed)] if selection.seed else []
    yield shlex.join(["opconform", "run", "-b", result.backend, "--case", result.case, *specs, *seed])


def end_test(gated: GatedResult, session: CaseSession) -> None:
    """Returns only for a pass."""
    result = gated.result
    account = printable("\n".join(_account(result, session)))
    if gated.departure:
        pytest.fail(f"{printable(gated.departure)}\n{account}", pytrace=False)
    if gated.excuse and result.failed:
        pytest.xfail(printable(gated.excuse))
    if result.outcome == "unsupported":
        pytest.skip(printable(f"unsupported{' (allowed)' if result.allowed else ''}: {result.message}"))
    if result.outcome == "unjudged":
        pytest.skip(printable(f"unjudged: {result.message or 'no element could be held to a value'}"))
    if result.outcome != "pass":
        pytest.fail(account, pytrace=False)
