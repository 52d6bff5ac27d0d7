"""Joins the pieces of a sweep into one result."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from opconform.results.file import Run
from opconform.results.gate_lines import renamed_gate
from opconform.results.model import FirstVerdict, ResultLine
from opconform.results.sweep import Swept, added_digests, joined_ranges
from opconform.sources.sweep.parts import PART
from opconform.verdict.model import Accuracy, Mismatch

# The first that any piece has is the outcome of the whole.
_GRAVEST_FIRST = (
    *("not-run", "wrong-value", "wrong-dtype", "wrong-shape", "wrong-effect"),
    *("crash", "timeout", "error", "unsupported", "pass", "unjudged"),
)
_ELEMENTS_SHOWN = 3
_CURVE_POINTS = 64


def _digest(pieces: Sequence[ResultLine]) -> str:
    digests = [piece.sweep.digest if piece.sweep else "" for piece in pieces]
    return hashlib.sha256("".join(digests).encode()).hexdigest()[:16] if all(digests) else ""


def _swept(pieces: Sequence[Swept], dtype: str, digest: str) -> Swept:
    measured = [piece for piece in pieces if piece.worst_ulps is not None]
    worst = max(measured, key=lambda piece: piece.worst_ulps or 0, default=pieces[0])
    return Swept(
        inputs=sum(piece.inputs for piece in pieces),
        failing=sum(piece.failing for piece in pieces),
        ranges=joined_ranges([one for piece in pieces for one in piece.ranges], dtype),
        nans=sum(piece.nans for piece in pieces),
        worst_ulps=worst.worst_ulps,
        worst_input=worst.worst_input,
        dtype=dtype,
        digest=digest,
        wrong_digest=added_digests([piece.wrong_digest for piece in pieces]),
    )


def _mismatch(pieces: Sequence[Mismatch]) -> Mismatch | None:
    own = [piece for piece in pieces if piece.output == pieces[0].output]
    if not own:
        return None
    elements = [element for piece in own for element in piece.elements][:_ELEMENTS_SHOWN]
    # One piece's plot and digest would pass for those of the whole.
    return Mismatch(output=own[0].output, count=sum(piece.count for piece in own), elements=tuple(elements))


def _accuracy(pieces: Sequence[Accuracy]) -> Accuracy | None:
    if not pieces:
        return None
    points = sorted(point for piece in pieces for point in piece.curve)
    step = max(1, -(-len(points) // _CURVE_POINTS))
    curve = tuple(max(points[at : at + step], key=lambda point: point[1]) for at in range(0, len(points), step))
    worst = max(pieces, key=lambda piece: piece.worst_ulps)
    bounds = {at: dict(piece.other_bounds).get(at, piece.bound_ulps) for piece in pieces for at, _ in piece.curve}
    others = tuple((at, bounds[at]) for at, _ in curve if bounds[at] != worst.bound_ulps)
    return worst.model_copy(update={"curve": curve, "other_bounds": others})


def _first_verdict(pieces: Sequence[ResultLine], case: str) -> FirstVerdict | None:
    def by_first_rules(piece: ResultLine) -> ResultLine:
        if not (first := piece.first_verdict):
            return piece
        fields = {"outcome": first.outcome, "message": first.message, "sweep": first.sweep, "first_verdict": None}
        return piece.model_copy(update=fields)

    if not any(piece.first_verdict for piece in pieces):
        return None
    whole = joined(list(map(by_first_rules, pieces)), case)
    return FirstVerdict(outcome=whole.outcome, message=whole.message, sweep=whole.sweep)


def joined(pieces: Sequence[ResultLine], case: str) -> ResultLine:
    """One result for pieces that are given in order."""
    gravest = min(pieces, key=lambda piece: (_GRAVEST_FIRST.index(piece.outcome), piece.allowed))
    sweeps = [piece.sweep for piece in pieces if piece.sweep]
    swept = _swept(sweeps, sweeps[0].dtype or gravest.dtype, _digest(pieces)) if sweeps else None
    readings = {(used.corner, used.reading): used for piece in reversed(pieces) for used in piece.readings}
    message = gravest.message
    if gravest.outcome == "wrong-value" and swept and swept.failing:
        # Wrong values are told by the ranges, and must not hide that some inputs were never judged.
        notes = (piece.message for piece in pieces if piece.outcome not in ("pass", "unjudged") and piece.message)
        message = next(notes, "")
    fields = {
        "case": case,
        "message": message,
        "elements": sum(piece.elements for piece in pieces),
        "seconds": round(sum(piece.seconds for piece in pieces), 5),
        "mismatch": _mismatch([piece.mismatch for piece in pieces if piece.mismatch]),
        "accuracy": _accuracy([piece.accuracy for piece in pieces if piece.accuracy]),
        "readings": tuple(readings[key] for key in sorted(readings)),
        "digest": None,
        "sweep": swept,
        "first_verdict": _first_verdict(pieces, case),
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
        end = run.end.model_copy(update={"results": len(results)})
        gate = run.gate and renamed_gate(run.gate, {}, {part.case: case for part in parts})
        run = replace(run, header=header, results=results, end=end, gate=gate)
    return run
