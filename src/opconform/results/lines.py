"""One line of `results.jsonl`, to and from its text."""

import json
import sys
from functools import cache
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from opconform.results.model import EndLine, FindingLine, GateLine, ResultLine, RunLine

_ALWAYS = ("type", "backend", "case", "op", "dtype", "outcome", "elements", "cause")
_STRICT = json.JSONEncoder(allow_nan=False, check_circular=False)

Line = RunLine | ResultLine | FindingLine | GateLine | EndLine


def strict_json(fields: object) -> str:
    """JSON has no infinity, so an unbounded error is stored as the largest float."""
    try:
        return _STRICT.encode(fields)
    except ValueError:
        largest = {"Infinity": sys.float_info.max, "NaN": sys.float_info.max, "-Infinity": -sys.float_info.max}
        return json.dumps(json.loads(json.dumps(fields), parse_constant=largest.__getitem__))


def result_json(result: ResultLine) -> str:
    """The fixed fields, then those that say something."""
    always = (*_ALWAYS, "allowed") if result.outcome == "unsupported" else _ALWAYS
    return strict_json({name: getattr(result, name) for name in always} | result.model_dump(exclude_defaults=True))


@cache
def _parser() -> TypeAdapter[Line]:
    return TypeAdapter(Annotated[Line, Field(discriminator="type")])


def parsed(text: str | bytes) -> Line:
    """Raises `ValueError` or `RecursionError` if it is no such line."""
    try:
        return _parser().validate_json(text)
    except ValidationError:
        # The slower parser also takes lone surrogates, which a backend's message may hold.
        return _parser().validate_python(json.loads(text))
