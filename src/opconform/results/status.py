"""What a run amounts to, and its exit status."""

from collections import Counter

from opconform.results.file import Run
from opconform.results.parts import missing_parts
from opconform.text import counted

OK, FAILED, BAD_INPUT, INCOMPLETE = 0, 1, 2, 3


def why_incomplete(run: Run) -> list[str]:
    """Every reason that the run cannot be relied on. It is complete if there is none."""
    reasons = [] if run.end else ["the run was interrupted"]
    reasons += missing_parts(run.header)
    executed = {each.backend for each in run.results if each.outcome not in ("unsupported", "not-run")}
    not_run = Counter((each.backend, each.message) for each in run.results if each.outcome == "not-run")
    for backend in run.header.backends:
        if backend.requested and not backend.usable:
            reasons.append(f"{backend.backend} is not usable: {backend.reason}")
        elif unrun := Counter({why: count for (name, why), count in not_run.items() if name == backend.backend}):
            why = unrun.most_common(1)[0][0]
            reasons.append(f"{backend.backend} did not run {counted(unrun.total(), 'case')}: {why}")
        elif backend.requested and backend.backend not in executed:
            reasons.append(f"{backend.backend} executed no case")
    absent = [each for each in (run.gate.departures if run.gate else ()) if each.kind == "not-run" and not each.cases]
    reasons += [f"{each.backend}: {each.message}" for each in absent]
    return reasons or ([] if executed else ["nothing was executed"])


def exit_status(run: Run) -> int:
    if why_incomplete(run):
        return INCOMPLETE
    if run.gate:
        return FAILED if run.gate.departures else OK
    return FAILED if any(result.failed for result in run.results) else OK
