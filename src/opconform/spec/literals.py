"""Tensors written out in YAML, in examples and pinned cases."""

from typing import Any

import numpy as np

from opconform import dtypes, limits, strings
from opconform.adapter import STRING, Array
from opconform.errors import suggest
from opconform.spec import numbers
from opconform.spec.expression import Expression
from opconform.spec.spec import Parameters, Spec, Types, attribute_value, dtype_of
from opconform.text import shorten


def _expression(written: Any, types: Types) -> Expression:
    if not isinstance(written, str | int | float):
        raise ValueError(f"{shorten(repr(written), 40)} is not a number. Rows must be equally long.")
    expression = Expression(written)
    if expression.is_list or not expression.names <= types.keys():
        raise ValueError(f"'{shorten(expression.text, 40)}' is not a number")
    return expression


def literal_tensor(written: Any, dtype: str, types: Types) -> Array:
    """A number or nested list, whose items may be expressions such as `lowest(T)`. A string stands as it is."""
    items = np.array(written, dtype=object)
    if items.size > limits.LISTED_VALUES:
        raise ValueError(f"longer than the limit of {limits.LISTED_VALUES:,} values")
    if dtype == STRING:
        if not all(isinstance(item, str) for item in items.flat):
            raise ValueError("a tensor of strings holds only text, in rows that are equally long. Quote a number.")
        return strings.stored(items)
    stored = np.empty(items.shape, dtypes.storage(dtype))
    for index, item in np.ndenumerate(items):
        value = _expression(item, types).tensor(types.__getitem__)
        if not numbers.fits(value, dtype):
            raise ValueError(f"{dtype} cannot hold {item}")
        stored[index] = numbers.narrow(value, dtype)
    return stored


def literal_operands(spec: Spec, version: int, types: Types, given: dict[str, Any]) -> Parameters:
    """Arrays for inputs, and Python values for attributes."""
    inputs, attributes = spec.inputs(version), spec.attributes(version)
    tensor_types = {name: dtype_of(operand.type, types) for name, operand in inputs.items()}
    if spec.file.gradient:
        tensor_types[spec.file.gradient.upstream] = dtype_of(next(iter(spec.file.outputs.values())), types)
    operands: Parameters = {}
    for name, written in given.items():
        if name in tensor_types:
            operands[name] = literal_tensor(written, tensor_types[name], types)
        elif name in attributes and (kind := attributes[name].type) in ("ints", "floats"):
            operands[name] = tuple(
                literal_tensor(written, "int64" if kind == "ints" else "float32", types).ravel().tolist()
            )
        elif name in attributes and attributes[name].type == "strings":
            if not (isinstance(written, list) and all(isinstance(item, str) for item in written)):
                raise ValueError(f"the attribute '{name}' takes a list of texts")
            operands[name] = tuple(written)
        elif name in attributes and (held := attributes[name].holds):
            operands[name] = literal_tensor(written, dtype_of(held, types), types)
        elif name in attributes:
            operands[name] = attribute_value(attributes[name], _expression(written, types), types)
            if operands[name] is None:
                raise ValueError(f"the attribute '{name}' cannot hold {written}")
        else:
            raise ValueError(f"unknown operand '{name}'. {suggest(name, [*tensor_types, *attributes])}")
    if missing := [name for name, operand in inputs.items() if not operand.optional and name not in operands]:
        raise ValueError(f"the input '{missing[0]}' is not given")
    return operands
