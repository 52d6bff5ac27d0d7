"""What a run amounts to, and its exit status."""

from collections import Counter

from opconform.results.file import Run
from opconform.results.model import BackendInfo
from opconform.results.parts import missing_parts
from opconform.text import counted

OK, FAILED, BAD_INPUT, INCOMPLETE = 0, 1, 2, 3
_INTERRUPTED = "the run was interrupted"


def _what_is_missing(run: Run, info: BackendInfo) -> str | None:
    """As words that follow the backend's name."""
    results = [result for result in run.results if result.backend == info.backend]
    if unrun := Counter(result.message for result in results if result.outcome == "not-run"):
        return f"did not run {counted(unrun.total(), 'case')}: {unrun.most_common(1)[0][0]}"
    declined_all = all(result.outcome == "unsupported" for result in results)
    return "executed no case" if info.requested and declined_all else None


def why_backend_is_incomplete(run: Run, info: BackendInfo) -> str | None:
    """Why one backend's results cannot be relied on, or None if they can."""
    if not run.end:
        return _INTERRUPTED
    missing = _what_is_missing(run, info)
    return missing and f"it {missing}"


def why_incomplete(run: Run) -> list[str]:
    """Every reason that the run cannot be relied on. It is complete if there is none."""
    reasons = [] if run.end else [_INTERRUPTED]
    reasons += missing_parts(run.header)
    for info in run.header.backends:
        if info.requested and not info.usable:
            reasons.append(f"{info.backend} is not usable: {info.reason}")
        elif missing := _what_is_missing(run, info):
            reasons.append(f"{info.backend} {missing}")
    reasons += [
        f"{result.backend} is far off, and no part is to blame: {result.message}"
        for result in run.results
        if result.suspected and result.outcome == "unjudged"
    ]
    departures = run.gate.departures if run.gate else ()
    reasons += [f"{gone.backend}: {gone.message}" for gone in departures if gone.kind == "not-run" and not gone.cases]
    if reasons or any(result.failed or result.outcome == "pass" for result in run.results):
        return reasons
    executed = any(result.outcome == "unjudged" for result in run.results)
    return ["nothing could be judged" if executed else "nothing was executed"]


def exit_status(run: Run) -> int:
    if why_incomplete(run):
        return INCOMPLETE
    if run.gate:
        return FAILED if run.gate.departures else OK
    return FAILED if any(result.failed for result in run.results) else OK
