"""The error for a bundle that does not verify."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from opconform.text import shorten

Model = TypeVar("Model", bound=BaseModel)


class Invalid(Exception):
    """Shown as one message, with exit status 1."""


def parsed(model: type[Model], text: bytes, what: str) -> Model:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        raise Invalid(shorten(f"{what} is malformed: {where}{': ' if where else ''}{problem['msg']}", 300)) from None
