"""The operands that a family gives by name: attributes, and inputs such as axes and bounds."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from opconform import limits
from opconform.adapter import Array
from opconform.sources.catalogue.choices import Combination, blamed
from opconform.spec import numbers
from opconform.spec.expression import ExpressionError
from opconform.spec.model import Attribute, Input
from opconform.spec.operators import Several
from opconform.spec.spec import OUTPUT_COUNT, Parameters, Spec, Types, dtype_of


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


def _parameter(combination: Combination, name: str, operand: str) -> Any:
    """None if it is absent."""
    spec, version = combination.choices.spec, combination.version
    if (value := combination.lookup(name)) is None:
        return None
    try:
        if operand in spec.attributes(version):
            return _attribute(spec.attributes(version)[operand], value, combination.types)
        return _input(spec.inputs(version)[operand], value, combination.types)
    except ValueError as error:
        raise ExpressionError(f"'{operand}' takes {error}", blamed(combination.formula(name))) from None


def _names_behind(spec: Spec, name: str, operand: str) -> Iterator[str]:
    yield from (name, "version")
    if operand in spec.file.inputs:
        yield spec.file.inputs[operand].type
    if operand in spec.file.attributes and (holds := spec.file.attributes[operand].holds):
        yield holds


def parameters_of(combination: Combination) -> Parameters:
    choices, spec = combination.choices, combination.choices.spec
    parameters: Parameters = {}
    for name, operand in choices.operands.items():
        names, compute = _names_behind(spec, name, operand), partial(_parameter, combination, name, operand)
        if (value := choices.remembered((name, operand), names, combination.row, compute)) is not None:
            parameters[operand] = value
    if spec.variadic_outputs and not combination.choices.family.graph:
        parameters[OUTPUT_COUNT] = combination.integer(combination.formula(OUTPUT_COUNT), 1, limits.VARIADIC_OUTPUTS)
    return parameters
