"""The evidence of each result, as the page's scripts read it: in chunks, which are unpacked as cases are visited.

A chunk has a column for each field, in which a value that several results share stands once.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import islice
from typing import Any

from opconform.reports.case_table import CaseTable
from opconform.reports.packing import by_axis, compact_json, packed_element, pooled
from opconform.results.model import ResultLine
from opconform.results.shelf import whole
from opconform.verdict.model import Accuracy, Mismatch, Stored

_RESULTS_A_CHUNK = 32_768
_PLAIN = (
    *("outcome", "elements", "message", "retried", "extension"),
    *("program", "mapping", "stdout", "nodes"),
    *("bound", "worst_ulps"),
)
_ENCODED = ("mismatch", "readings", "sweep", "plot", "course", "leeway")


def cases_a_chunk(cases: int, results: int) -> int:
    return max(1, _RESULTS_A_CHUNK * cases // max(results, 1))


def _fields(model: Stored) -> dict[str, Any]:
    return {name: value for name, value in vars(model).items() if value is not None}


def _mismatch(mismatch: Mismatch) -> str:
    elements = list(map(packed_element, mismatch.elements))
    return compact_json((mismatch.output, mismatch.count, elements, mismatch.held_to, mismatch.whole_tensor))


def _course(accuracy: Accuracy) -> str:
    return compact_json((packed_element(accuracy.worst), by_axis(accuracy.curve), accuracy.other_bounds))


def _row(result: ResultLine, in_full: bool) -> tuple[object, ...]:
    """A value for each of `_PLAIN`, and JSON for each of `_ENCODED`. None where it has nothing to show."""
    mismatch, accuracy, plot = result.mismatch, result.accuracy, result.mismatch and result.mismatch.plot
    return (
        *(result.outcome, result.elements or None, result.message or None, result.retried or None, result.extension),
        *(result.program or None, result.mapping or None, result.stdout, result.nodes),
        *((accuracy.bound, accuracy.worst_ulps) if accuracy else (None, None)),
        mismatch and _mismatch(mismatch),
        compact_json(list(map(_fields, result.readings))) if result.readings else None,
        result.sweep and compact_json(result.sweep.model_dump(exclude_defaults=True)),
        compact_json(vars(plot)) if plot and in_full else None,
        _course(accuracy) if accuracy and in_full else None,
        compact_json(_fields(result.leeway)) if result.leeway and in_full else None,
    )


def _column(name: str, values: Sequence[Any]) -> str:
    items, picks = pooled(values)
    listed = f"[{','.join(items)}]" if name in _ENCODED else compact_json(items)
    return f'"{name}":[{listed},{compact_json(picks if items else [])}]'


def evidence_chunks(table: CaseTable, size: int, in_full: Container[str]) -> Iterator[str]:
    """JSON texts, of `size` cases each. Those not `in_full` lose their plots, and keep every wrong element."""
    cases = iter(table)
    while rows := [_row(whole(result), result.case in in_full) for own in islice(cases, size) for result in own]:
        yield "{" + ",".join(map(_column, (*_PLAIN, *_ENCODED), zip(*rows, strict=True))) + "}"
