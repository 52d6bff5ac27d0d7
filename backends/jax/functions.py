"""A program as a function of JAX's, and what tells one such function from another."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

import jax

from opconform.adapter import Array, Gradient, Program

Model = Callable[..., Any]
Item = TypeVar("Item")


def _with_gradient(model: Model, gradient: Gradient) -> Model:
    def differentiated(**tensors: Any) -> list[Any]:
        upstream = tensors.pop(gradient.upstream)

        def first_output(variable: Any) -> tuple[Any, Any]:
            outputs = model(**{**tensors, gradient.with_respect_to: variable})
            return outputs[0], outputs

        _, pull_back, outputs = jax.vjp(first_output, tensors[gradient.with_respect_to], has_aux=True)
        return [*outputs, *pull_back(upstream)]

    return differentiated


def model_of(program: Program, put: Callable[[Array], Any]) -> Model:
    model = program.function({"jax": jax, "jnp": jax.numpy}, put)
    return _with_gradient(model, program.gradient) if program.gradient else model


def identity(program: Program) -> Hashable:
    """All that `model_of` reads. Versions, forms and settings of an op often agree in it."""
    constants = [
        (name, array.dtype, array.shape, hashlib.sha256(array.tobytes()).digest())
        for name, array in program.source_constants().items()
    ]
    return (program.source, program.gradient, *constants)


class Recent(Generic[Item]):
    """Keeps the items that were used last."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._items: OrderedDict[Hashable, Item] = OrderedDict()

    def get(self, key: Hashable) -> Item | None:
        if key in self._items:
            self._items.move_to_end(key)
        return self._items.get(key)

    def add(self, key: Hashable, item: Item) -> None:
        self._items[key] = item
        if len(self._items) > self._most:
            self._items.popitem(last=False)
