"""The evidence of each result, as the page's scripts read it: in chunks, which are unpacked as cases are visited."""

from collections.abc import Container, Iterator
from contextlib import suppress
from typing import Any

from pydantic_core import PydanticSerializationError

from opconform.results.file import strict_json
from opconform.results.model import ResultLine

CaseResults = list[ResultLine | None]
"""One case's results, in the order of the backends."""

CASES_A_CHUNK = 512

# These name whole fields only: pydantic wraps an index that is past the end of a list, and drops another item.
_NEVER_SHOWN: dict[str, Any] = dict.fromkeys(
    ("type", "first_verdict", "backend", "case", "op", "dtype", "seconds", "digest", "models", "sightings"), True
)
_LEFT_OUT = _NEVER_SHOWN | {"mismatch": {"digest"}}
_LEFT_OUT_IF_ABRIDGED = _NEVER_SHOWN | {
    "mismatch": {"digest", "plot"},
    "accuracy": {"worst", "curve", "bound_ulps", "other_bounds"},
    "leeway": True,
}


def _as_json(result: ResultLine | None, left_out: dict[str, Any]) -> str:
    if result is None:
        return "null"
    # pydantic is the faster writer, but it refuses a lone surrogate, and writes an infinite error as null.
    with suppress(PydanticSerializationError):
        if "null" not in (text := result.model_dump_json(exclude=left_out, exclude_defaults=True)):
            return text
    return strict_json(result.model_dump(exclude=left_out, exclude_defaults=True))


def evidence_chunks(by_case: dict[str, CaseResults], in_full: Container[str]) -> Iterator[str]:
    """JSON texts. Cases that are not `in_full` lose their plots, and keep every wrong element."""
    cases = list(by_case)
    for start in range(0, len(cases), CASES_A_CHUNK):
        texts = []
        for case in cases[start : start + CASES_A_CHUNK]:
            left_out = _LEFT_OUT if case in in_full else _LEFT_OUT_IF_ABRIDGED
            texts.append(f"[{','.join([_as_json(result, left_out) for result in by_case[case]])}]")
        yield f"[{','.join(texts)}]"
