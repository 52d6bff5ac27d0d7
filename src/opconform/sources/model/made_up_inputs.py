"""Makes up inputs that a model can take. ONNX does not say what an input means, so its use and name are the clues."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
from onnx import NodeProto, ValueInfoProto

from opconform import dtypes, limits, strings
from opconform.adapter import STRING, Array
from opconform.errors import InputError
from opconform.graph.case import Inputs
from opconform.graph.value_types import declared_shape
from opconform.sources.model.external_data import check_size
from opconform.sources.model.given_inputs import input_dtype
from opconform.sources.model.loading import Model

_SIZES = ((2, 16), (1, 64), (1, 224), (1, 1))
"""For a batch and for any other free dimension, in the order in which they are tried."""
_KEEPING_VALUES = ("Reshape", "Cast", "Identity", "Squeeze", "Unsqueeze", "Flatten", "Transpose", "Slice", "Expand")


def _shape(value: ValueInfoProto, chosen: Mapping[str, int], batch: int, other: int) -> tuple[int, ...]:
    def size(declared: int | str, is_first: bool) -> int:
        if isinstance(declared, int):
            return declared
        if declared in chosen or declared.isdecimal():
            return chosen.get(declared) or (0 if declared in chosen else int(declared))
        if "+" in declared:  # as in `past_length + length`
            return sum(size(term.strip(), False) for term in declared.split("+"))
        return batch if "batch" in declared.lower() or (is_first and not declared) else other

    declared = declared_shape(value.type)
    return tuple(size(free, axis == 0) for axis, free in enumerate(("",) if declared is None else declared))


def _entries(name: str, readers: Mapping[str, list[NodeProto]], model: Model) -> int | None:
    """How many entries the smallest table has in which the value is looked up."""
    counts, waiting = [], [name]
    while waiting:
        for node in readers.get(value := waiting.pop(), ()):
            if node.op_type in _KEEPING_VALUES and node.input[0] == value:
                waiting += node.output
            elif node.op_type.startswith("Gather") and node.input[0] != value:
                axis = next((attribute.i for attribute in node.attribute if attribute.name == "axis"), 0)
                shape = model.constants[node.input[0]].array.shape if node.input[0] in model.constants else ()
                counts += [shape[axis]] if -len(shape) <= axis < len(shape) else []
    return min(counts, default=None)


def _mask(shape: tuple[int, ...]) -> Array:
    """Ones, with the last quarter of the last row padded out."""
    mask = np.ones(shape, bool)
    if len(shape) > 1 and mask.size:
        mask[-1, ..., shape[-1] - shape[-1] // 4 :] = False
    return mask


def _values(
    name: str, dtype: str, shape: tuple[int, ...], entries: int | None, length: int, seed: int, *, cautious: bool
) -> Array:
    random, words = np.random.default_rng([seed % 2**32, *name.encode()]), name.lower()
    if dtype == STRING:
        return strings.stored(np.asarray(random.choice(["one", "Two words", "3"], shape)))
    if "mask" in words:
        return _mask(shape)
    if dtype in dtypes.FLOATS:
        # A few numbers are more often scales or temperatures than data.
        is_positive = cautious or (len(shape) < 2 and np.prod(shape) < 8)
        return np.asarray(random.uniform(0.5, 1, shape) if is_positive else random.standard_normal(shape))
    if re.search(r"len(gth)?s?$", words) and len(shape) < 2:
        return np.full(shape, length)
    if "position" in words and shape:
        return np.broadcast_to(np.arange(shape[-1]) % (entries or shape[-1] or 1), shape)
    if cautious and entries is None:
        return np.ones(shape, int) if len(shape) < 2 else np.zeros(shape, int)
    count = entries or (256 if dtypes.width(dtype) == 8 else 2)
    return np.asarray(random.integers(0, max(min(count, int(dtypes.finite_range(dtype)[1]) + 1), 1), shape))


def candidates(model: Model, chosen: Mapping[str, int], seed: int) -> Iterator[Inputs]:
    """Sets of inputs, the most telling first. A later one is for a model that cannot take the earlier."""
    readers = defaultdict(list)
    for node in model.skeleton.graph.node:
        for name in node.input:
            readers[name].append(node)
    tried = []
    for batch, other in _SIZES:
        shapes = {value.name: _shape(value, chosen, batch, other) for value in model.needed_inputs}
        if shapes in tried:
            continue
        tried.append(shapes)
        for name, shape in shapes.items():
            try:
                check_size(name, shape, limits.COMPUTED_ELEMENTS)
            except ValueError as error:
                raise InputError(str(error)) from None
        length = min((shape[1] for shape in shapes.values() if len(shape) > 1), default=1)
        for cautious in (False, True):
            inputs = {}
            for value in model.needed_inputs:
                name, dtype = value.name, input_dtype(value)
                values = _values(
                    name, dtype, shapes[name], _entries(name, readers, model), length, seed, cautious=cautious
                )
                inputs[name] = np.array(values, dtypes.storage(dtype), order="C")
            yield inputs
