"""The inputs of a family's case: which are present, their forms, their shapes and their elements."""

import math
import re
from functools import partial

import numpy as np

from opconform import limits
from opconform.adapter import Array
from opconform.oracle.slices import Slices
from opconform.sources.catalogue.choices import Combination, blamed
from opconform.sources.catalogue.family_text import graph_text
from opconform.sources.catalogue.layouts import Shape
from opconform.sources.catalogue.random_data import INDEX_PATTERNS, indices, patterned
from opconform.sources.catalogue.values import listed_values, random_words
from opconform.spec import numbers
from opconform.spec.expression import ExpressionError
from opconform.spec.families import FORMS, PATTERNS, Tensor, expressions_in, names_in
from opconform.spec.spec import Parameters
from opconform.value_class import value_class

_GIVEN_BY_NAME = Tensor.model_construct(role="shape")


@value_class
class PresentInput:
    name: str
    """As a node has it: `x3` for the third operand of a variadic `x`."""
    tensor: Tensor
    operand: int = 0
    given_by_name: bool = False


def _variadic_operands(combination: Combination, optional: bool) -> list[PresentInput]:
    spec, family = combination.choices.spec, combination.choices.family
    tensor = family.inputs.get(str(spec.variadic)) or (None if optional else family.other_inputs)
    if tensor is None or (tensor.when and not combination.holds(tensor.when)):
        return []
    count = combination.integer(tensor.count, 0 if optional else 1, limits.VARIADIC_INPUTS) if tensor.count else 2
    return [PresentInput(name, tensor, index) for index, name in enumerate(spec.variadic_inputs[:count])]


def present_inputs(combination: Combination, parameters: Parameters) -> list[PresentInput]:
    """The inputs that the op under test has in this case, in its order. For a graph, those that it reads."""
    spec, family = combination.choices.spec, combination.choices.family
    if family.graph:
        words = set(re.findall(r"\w+", graph_text(combination)))
        read = {name: tensor for name, tensor in family.inputs.items() if name in words}
        return [
            PresentInput(name, tensor)
            for name, tensor in read.items()
            if not tensor.when or combination.holds(tensor.when)
        ]
    present: list[PresentInput] = []
    for name, declared in spec.inputs(combination.version).items():
        if declared.variadic:
            return [*present, *_variadic_operands(combination, declared.optional)]
        by_name = name in parameters
        if not by_name and combination.choices.defines(name):
            continue
        tensor = family.inputs.get(name) or (_GIVEN_BY_NAME if by_name else None)
        tensor = tensor or (None if declared.optional else family.other_inputs)
        if tensor and (by_name or tensor.role != "shape") and (not tensor.when or combination.holds(tensor.when)):
            present.append(PresentInput(name, tensor, given_by_name=by_name))
    return present


def form_of(combination: Combination, present: PresentInput) -> str:
    if present.tensor.form:
        return combination.word(present.tensor.form, FORMS, "a form")
    return "constant" if present.given_by_name else "fed"


def declared_shape(combination: Combination, tensor: Tensor) -> Shape | None:
    """None where the input's values decide its shape."""
    if tensor.shape is None:
        return None
    names = (name for expression in expressions_in(tensor.shape) for name in expression.names)
    compute = partial(_checked_shape, combination, tensor)
    shape: Shape = combination.choices.remembered((id(tensor), "shape"), names, combination.row, compute)
    return shape


def _checked_shape(combination: Combination, tensor: Tensor) -> Shape:
    shape = combination.integers(tensor.shape, 0, limits.TENSOR_ELEMENTS)
    if len(shape) > limits.TENSOR_RANK or math.prod(size or 1 for size in shape) > limits.TENSOR_ELEMENTS:
        cause = f"past the limit of {limits.TENSOR_ELEMENTS:,} elements or rank {limits.TENSOR_RANK}"
        raise ExpressionError(cause, blamed(tensor.shape))
    return shape


def _listed(combination: Combination, tensor: Tensor, dtype: str) -> Array:
    names = names_in(tensor.values)

    def compute() -> Array:
        return listed_values(tensor.values, dtype, {name: combination.lookup(name) for name in names})

    listed: Array = combination.choices.remembered((id(tensor), dtype), names, combination.row, compute)
    if tensor.keep:
        kept = tensor.keep.condition(combination.with_elements({"value": numbers.widen(listed)}))
        listed = listed[np.broadcast_to(kept, listed.shape)]
    if not len(listed):
        raise ExpressionError(f"no listed value is left in {dtype}", tensor.keep or tensor.values[0])
    return listed


def _slices(combination: Combination, tensor: Tensor, shape: Shape, reduced: Shape | None) -> Slices:
    if tensor.along is None:
        return Slices(shape, tuple(range(len(shape)))[-1:] if reduced is None else reduced, None)
    axes = combination.integers(tensor.along, -len(shape), len(shape) - 1)
    return Slices(shape, tuple(sorted({axis % len(shape) for axis in axes})), None)


def _random(combination: Combination, tensor: Tensor, dtype: str, slices: Slices, key: str) -> Array:
    """A row for each slice, not yet rounded."""
    words = random_words(key, slices.count * slices.length).reshape(slices.count, slices.length)
    pattern = "positive" if tensor.role == "scale" else "mixed"
    if tensor.pattern:
        pattern = combination.word(tensor.pattern, INDEX_PATTERNS if tensor.size else PATTERNS, "a pattern")
    if tensor.size:
        return indices(pattern, words, combination.integer(tensor.size, min(words.size, 1), 2**62))
    return patterned(pattern, words, dtype)


def make_tensor(combination: Combination, tensor: Tensor, dtype: str, key: str, reduced: Shape | None = None) -> Array:
    """One input of one run. `key` seeds it, and `reduced` are the axes along which a reduction takes it."""
    shape = declared_shape(combination, tensor)
    listed = _listed(combination, tensor, dtype) if tensor.values else None
    if shape is None and listed is not None:
        return listed.copy()
    if shape is None:
        assert tensor.fill, "the structure checks require it"
        return numbers.narrow(tensor.fill.tensor(combination.lookup), dtype).copy()
    slices = _slices(combination, tensor, shape, reduced)
    matrix = _random(combination, tensor, dtype, slices, key)
    if tensor.fill:
        elements = {"value": matrix, "place": np.arange(slices.length), "row": np.arange(slices.count)[:, None]}
        matrix = np.broadcast_to(tensor.fill.tensor(combination.with_elements(elements)), matrix.shape)
    array = slices.scatter(numbers.narrow(matrix, dtype))
    if listed is not None:
        array.reshape(-1)[: len(listed)] = listed[: array.size]
    return array
