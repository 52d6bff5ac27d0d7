"""Lets the results of a large run share their equal parts, which are most of their memory."""

from typing import Any, TypeVar

from pydantic import BaseModel

from opconform.results.model import ResultLine
from opconform.verdict.model import Element

_REMEMBERED = 200_000
Part = TypeVar("Part")


class Sharing:
    """Only ever swaps a frozen value for an equal one, so it writes past the models' guard."""

    def __init__(self) -> None:
        self._known: dict[object, Any] = {}

    def _one(self, key: object, part: Part) -> Part:
        if len(self._known) >= _REMEMBERED:
            self._known.clear()
        shared: Part = self._known.setdefault(key, part)
        return shared

    def _fields(self, model: BaseModel) -> dict[str, Any]:
        # pydantic gives each instance a set of its fields' names, which is larger than the instance.
        names = model.model_fields_set
        object.__setattr__(model, "__pydantic_fields_set__", self._one(frozenset(names), names))
        return vars(model)

    def _element(self, element: Element) -> None:
        numbers = [(self._fields(element), "actual"), *((element.inputs, name) for name in element.inputs)]
        if element.all_allowed == element.expected:
            self._fields(element)["all_allowed"] = element.expected
        for allowed in element.expected:
            fields = self._fields(allowed)
            numbers += [(fields, name) for name in ("value", "low", "high") if fields[name]]
        for holder, name in numbers:
            number = holder[name] = self._one((holder[name].text, holder[name].bits), holder[name])
            self._fields(number)

    def apply(self, result: ResultLine) -> None:
        fields = self._fields(result)
        for name in ("case", "message", "program", "mapping"):
            fields[name] = self._one(fields[name], fields[name])
        if result.readings:
            key = tuple((used.corner, used.reading, used.actual, *used.inputs.items()) for used in result.readings)
            fields["readings"] = self._one(key, result.readings)
        if result.accuracy:
            self._fields(result.accuracy)["curve"] = tuple(self._one(point, point) for point in result.accuracy.curve)
            self._element(result.accuracy.worst)
        if result.mismatch:
            for model in filter(None, (result.mismatch, result.mismatch.plot)):
                self._fields(model)
            for element in result.mismatch.elements:
                self._element(element)
