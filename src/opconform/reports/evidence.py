"""The evidence of each result, as the page's scripts read it: in chunks, which are unpacked as cases are visited.

A chunk has a column for each field, in which a value that several results share stands once.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import islice
from typing import Any

from opconform.reports.case_table import CaseTable
from opconform.reports.packing import by_axis, compact_json, packed_element, pooled
from opconform.results.model import ResultLine
from opconform.results.shelf import whole
from opconform.verdict.model import Accuracy, Mismatch, ReadingUsed, Stored

_RESULTS_A_CHUNK = 8_192
_PLAIN = ("outcome", "elements", "message", "retried", "extension", "program", "mapping")
_EVEN_IF_EMPTY = ("stdout", "nodes")


def cases_a_chunk(cases: int, results: int) -> int:
    return max(1, _RESULTS_A_CHUNK * cases // max(results, 1))


def _fields(model: Stored) -> dict[str, Any]:
    return {name: value for name, value in vars(model).items() if value is not None}


def _mismatch(mismatch: Mismatch) -> object:
    elements = list(map(packed_element, mismatch.elements))
    return mismatch.output, mismatch.count, elements, mismatch.held_to, mismatch.whole_tensor


def _course(accuracy: Accuracy) -> object:
    return packed_element(accuracy.worst), by_axis(accuracy.curve), accuracy.other_bounds


def _readings(readings: Sequence[ReadingUsed]) -> object:
    return list(map(_fields, readings))


def _column(values: Sequence[Any], packed: Callable[[Any], object]) -> str:
    texts, picks = pooled([compact_json(packed(value)) if value else None for value in values])
    return f"[[{','.join(texts)}],{compact_json(picks)}]"


def _chunk(results: Sequence[ResultLine], in_full: Container[str]) -> str:
    columns = {name: compact_json(pooled([getattr(own, name) or None for own in results])) for name in _PLAIN}
    columns |= {name: compact_json(pooled([getattr(own, name) for own in results])) for name in _EVEN_IF_EMPTY}
    featured = [own if own.case in in_full else None for own in results]
    columns |= {
        "mismatch": _column([own.mismatch for own in results], _mismatch),
        "readings": _column([own.readings for own in results], _readings),
        "sweep": _column([own.sweep for own in results], lambda sweep: sweep.model_dump(exclude_defaults=True)),
        "bound": compact_json(pooled([own.accuracy and own.accuracy.bound for own in results])),
        "worst_ulps": compact_json(pooled([own.accuracy and own.accuracy.worst_ulps for own in results])),
        "plot": _column([own and own.mismatch and own.mismatch.plot for own in featured], vars),
        "course": _column([own and own.accuracy for own in featured], _course),
        "leeway": _column([own and own.leeway for own in featured], _fields),
    }
    return "{" + ",".join(f'"{name}":{text}' for name, text in columns.items()) + "}"


def evidence_chunks(table: CaseTable, size: int, in_full: Container[str]) -> Iterator[str]:
    """JSON texts, of `size` cases each. Those not `in_full` lose their plots, and keep every wrong element."""
    cases = iter(table)
    while results := [whole(result) for own in islice(cases, size) for result in own]:
        yield _chunk(results, in_full)
