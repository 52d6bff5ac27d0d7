"""The error for a bundle that does not verify."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from opconform.text import shorten

Parsed = TypeVar("Parsed", bound=BaseModel)


class InvalidBundle(Exception):
    """Shown as one message, with exit status 1."""


def parsed(schema: type[Parsed], text: bytes, what: str) -> Parsed:
    """A piece of a bundle's JSON. `what` names it in the error."""
    try:
        return schema.model_validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        cause = f"{what} is malformed: {where}{': ' if where else ''}{problem['msg']}"
        raise InvalidBundle(shorten(cause, 300)) from None
