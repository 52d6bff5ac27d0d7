"""The operands that a family gives by name: attributes, and inputs such as axes and bounds."""

from typing import Any

import numpy as np

from opconform import limits
from opconform.adapter import Array
from opconform.sources.catalogue.choices import Combination, blamed
from opconform.spec import numbers
from opconform.spec.expression import ExpressionError
from opconform.spec.model import Attribute, Input
from opconform.spec.operators import Several
from opconform.spec.spec import OUTPUT_COUNT, Parameters, Types, dtype_of


def _attribute(declared: Attribute, value: Any, types: Types) -> Any:
    """The Python value that a node carries. ValueError says what the attribute takes instead."""
    kind = declared.type
    if kind == "strings" and (isinstance(value, Several) or np.shape(value) == (0,)):
        return tuple(value)
    if kind == "strings" or isinstance(value, Several):
        raise ValueError("a list of texts" if kind == "strings" else "no list of texts")
    textual = kind in ("string", "dtype")
    if textual != isinstance(value, str):
        raise ValueError("text" if textual else "numbers")
    if textual:
        return value
    if declared.holds:
        return numbers.narrow(value, dtype_of(declared.holds, types)).copy()
    listed = kind in ("ints", "floats")
    dtype = {"int": "int64", "ints": "int64", "bool": "bool"}.get(kind, "float32")
    if not numbers.fits(value, dtype).all() or (value.ndim and not listed):
        raise ValueError(f"a list of {'integers' if kind == 'ints' else kind}" if listed else f"one {dtype}")
    stored = numbers.narrow(value, dtype)
    return tuple(stored.ravel().tolist()) if listed else stored.item()


def _input(declared: Input, value: Array | str, types: Types) -> Array:
    if not isinstance(value, np.ndarray):
        raise ValueError("numbers")
    if declared.shape == "list":
        value = value.ravel()
    elif declared.shape is not None:
        if value.size != 1 and list(value.shape) != declared.shape:
            raise ValueError(f"the shape {declared.shape}")
        value = np.resize(value, declared.shape)
    return numbers.narrow(value, dtype_of(declared.type, types))


def parameters_of(combination: Combination) -> Parameters:
    spec = combination.choices.spec
    attributes, inputs = spec.attributes(combination.version), spec.inputs(combination.version)
    parameters: Parameters = {}
    for name, operand in combination.choices.operands.items():
        if (value := combination.lookup(name)) is None:
            continue
        try:
            if operand in attributes:
                parameters[operand] = _attribute(attributes[operand], value, combination.types)
            else:
                parameters[operand] = _input(inputs[operand], value, combination.types)
        except ValueError as error:
            raise ExpressionError(f"'{operand}' takes {error}", blamed(combination.formula(name))) from None
    if spec.variadic_outputs and not combination.choices.family.graph:
        parameters[OUTPUT_COUNT] = combination.integer(combination.formula(OUTPUT_COUNT), 1, limits.VARIADIC_OUTPUTS)
    return parameters
