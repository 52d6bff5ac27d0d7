"""Says to which finding a shrunk graph belongs. That depends on no other graph, so all seeds and shards agree."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from opconform import dtypes
from opconform.adapter import dtype_name
from opconform.diagnosis.graphs import edits
from opconform.diagnosis.graphs.core import Core
from opconform.diagnosis.graphs.trials import OPTIMIZER, Failing, symptom_in
from opconform.diagnosis.variations import InvalidVariation
from opconform.spec import numbers
from opconform.spec.library import Library

_WIDE = "float32"


class Place(NamedTuple):
    finding: str
    """As `SUBJECT/KEY`."""
    evidence: str = ""
    """Why, where that is not plain."""


def stage_of(failing: Failing) -> str:
    if cure := failing.cured_by:
        return "rewrite" if cure == OPTIMIZER else f"with-{cure.replace('_', '-')}"
    return "kernel" if len(failing.graph.nodes) == 1 else "chain"


def _of_a_rewrite(failing: Failing, core: Core, rewrite: str) -> str:
    """An umbrella has a rule for each op that may stand among its own."""
    around = failing.reruns.greeting().umbrella_rewrites.get(rewrite)
    return "+".join([rewrite, *(() if around is None else sorted(set(core.ops).difference(around)))])


def _earlier_kin(op: str, library: Library) -> Iterator[str]:
    family = library[op].file.extends[:1]
    return (other for other in library.ops if family and other < op and library[other].file.extends[:1] == family)


def _kin_with_its_error(failing: Failing) -> str | None:
    """The first op of its family that raises the same in its place. Such ops share the check that fails."""
    graph = failing.graph
    for op in _earlier_kin(graph.nodes[0].op, graph.library):
        with suppress(InvalidVariation):
            case = replace(edits.with_kindred_op(graph, 0, op).case, opaque="only its message matters")
            if symptom_in(case, failing.reruns.examine(case).verdict) == failing.symptom:
                return op
    return None


def _is_as_if_wide(failing: Failing, narrow: str) -> bool:
    """Whether its wrong outputs are just those that are right with float32 in place of this dtype."""
    wide = failing.reruns.examine(edits.in_dtype(failing.graph, narrow, _WIDE).case)
    runs = zip(failing.examination.observation.runs, wide.observation.runs, strict=False)
    pairs = [(own.array, other.array) for one, two in runs for own, other in zip(one.outputs, two.outputs, strict=True)]
    return wide.verdict.outcome == "pass" and all(
        own is not None
        and other is not None
        and own.tobytes() == numbers.narrow(numbers.widen(other), dtype_name(own)).tobytes()
        for own, other in pairs
    )


def _lost_rounding(failing: Failing) -> str | None:
    """The dtype to which a value between nodes is not rounded. The ops that then show it make no difference."""
    used = {dtype for node in failing.graph.nodes for dtype in node.types.values()}
    for dtype in sorted(own for own in used if own in dtypes.FLOATS and dtypes.width(own) == 16):
        with suppress(InvalidVariation):
            if _is_as_if_wide(failing, dtype):
                return dtype
    return None


def place_of(failing: Failing, core: Core, rewrite: str | None) -> Place:
    key = f"{stage_of(failing)}-{'wrong-answer' if failing.outcome.startswith('wrong') else failing.outcome}"
    is_one_op = len(failing.graph.nodes) == 1
    if rewrite:
        return Place(f"{_of_a_rewrite(failing, core, rewrite)}/{key}")
    if is_one_op and failing.outcome == "error" and (op := _kin_with_its_error(failing)):
        return Place(f"{op}/{key}", f"{op} raises the same error in place of {core.name}, and names the finding.")
    if not is_one_op and core.ops and failing.kind and (dtype := _lost_rounding(failing)):
        said = f"Its outputs are those that are right with {_WIDE} in place of {dtype}, so a rounding is lost."
        return Place(f"{core.ops[0]}/{key}-unrounded", said)
    return Place(f"{core.name}/{key}")
