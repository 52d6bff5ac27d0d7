"""Joins the pieces of a sweep into one result."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from opconform.results.file import Run
from opconform.results.model import ResultLine
from opconform.results.sweep import Swept, joined_ranges
from opconform.sources.sweep.parts import PART
from opconform.verdict.model import Accuracy, Mismatch

# The first that any piece has is the outcome of the whole.
_GRAVEST_FIRST = (
    *("not-run", "wrong-value", "wrong-dtype", "wrong-shape", "wrong-effect"),
    *("crash", "timeout", "error", "unsupported", "pass"),
)
_ELEMENTS_SHOWN = 3
_CURVE_POINTS = 64


def _swept(pieces: Sequence[Swept], dtype: str) -> Swept:
    measured = [each for each in pieces if each.worst_ulps is not None]
    worst = max(measured, key=lambda each: each.worst_ulps or 0, default=pieces[0])
    return Swept(
        inputs=sum(each.inputs for each in pieces),
        failing=sum(each.failing for each in pieces),
        ranges=joined_ranges([one for each in pieces for one in each.ranges], dtype),
        nans=sum(each.nans for each in pieces),
        worst_ulps=worst.worst_ulps,
        worst_input=worst.worst_input,
        dtype=dtype,
    )


def _mismatch(pieces: Sequence[Mismatch]) -> Mismatch | None:
    own = [each for each in pieces if each.output == pieces[0].output]
    if not own:
        return None
    elements = [element for each in own for element in each.elements][:_ELEMENTS_SHOWN]
    # One piece's plot and digest would pass for those of the whole.
    return Mismatch(output=own[0].output, count=sum(each.count for each in own), elements=tuple(elements))


def _accuracy(pieces: Sequence[Accuracy]) -> Accuracy | None:
    if not pieces:
        return None
    points = sorted(point for each in pieces for point in each.curve)
    step = max(1, -(-len(points) // _CURVE_POINTS))
    curve = (max(points[at : at + step], key=lambda point: point[1]) for at in range(0, len(points), step))
    return max(pieces, key=lambda each: each.worst_ulps).model_copy(update={"curve": tuple(curve)})


def joined(pieces: Sequence[ResultLine], case: str) -> ResultLine:
    """One result for pieces that are given in order."""
    gravest = min(pieces, key=lambda each: (_GRAVEST_FIRST.index(each.outcome), each.allowed))
    sweeps = [each.sweep for each in pieces if each.sweep]
    swept = _swept(sweeps, sweeps[0].dtype or gravest.dtype) if sweeps else None
    readings = {(used.corner, used.reading): used for each in reversed(pieces) for used in each.readings}
    message = gravest.message
    if gravest.outcome == "wrong-value" and swept and swept.failing:
        # Wrong values are told by the ranges, and must not hide that some inputs were never judged.
        notes = (each.message for each in pieces if each.outcome != "pass" and each.message)
        message = next(notes, "")
    fields = {
        "case": case,
        "message": message,
        "elements": sum(each.elements for each in pieces),
        "seconds": round(sum(each.seconds for each in pieces), 5),
        "mismatch": _mismatch([each.mismatch for each in pieces if each.mismatch]),
        "accuracy": _accuracy([each.accuracy for each in pieces if each.accuracy]),
        "readings": tuple(readings[key] for key in sorted(readings)),
        "digest": None,
        "sweep": swept,
    }
    return gravest.model_copy(update=fields)


def join_sweeps(run: Run) -> Run:
    """Each sweep of which every part has run becomes one result. Other parts stay, to be merged or resumed."""
    sweeps: dict[tuple[str, int], dict[str, list[ResultLine]]] = defaultdict(lambda: defaultdict(list))
    for result in run.results:
        if "/sweep-" in result.case and (match := PART.fullmatch(result.case)):
            sweeps[match["whole"], int(match["count"])][result.backend].append(result)
    for (case, count), by_backend in sweeps.items():
        parts = [part for own in by_backend.values() for part in own]
        if any(len({part.case for part in own}) != count or len(own) != count for own in by_backend.values()):
            continue
        if run.end is None or any(part.outcome == "not-run" for part in parts):
            continue
        taken = set(map(id, parts))
        results = [result for result in run.results if id(result) not in taken]
        results += [joined(sorted(own, key=lambda part: part.case), case) for own in by_backend.values()]
        header = run.header.model_copy(update={"cases": run.header.cases - count + 1})
        run = replace(run, header=header, results=results, end=run.end.model_copy(update={"results": len(results)}))
    return run
