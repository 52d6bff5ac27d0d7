"""Chooses a graph's opset, and the dtypes of its nodes."""

from collections.abc import Mapping

from opconform import dtypes
from opconform.sources.fuzz.chance import Chance
from opconform.spec.spec import Spec

# Most models, and so most rewrites, are of these. No runtime has the newest opsets yet.
OPSETS = {9: 1, 10: 1, 11: 5, 12: 5, 13: 22, 14: 8, 15: 3, 16: 3, 17: 14, 18: 13, 19: 8, 20: 4, 21: 9, 22: 2, 23: 2}

_AT_THE_START = {"float32": 66, "float64": 9, "float16": 6, "int32": 7, "int64": 5, "uint8": 3, "int8": 2, "bool": 2}
_OF_A_RESULT = {
    "float32": 30,
    "int32": 14,
    "int64": 14,
    "float16": 10,
    "float64": 10,
    "uint8": 10,
    "int8": 8,
    "bool": 8,
}
_RARE = {"int16": 0.7, "uint16": 0.7, "uint32": 0.5, "uint64": 0.5, "bfloat16": 0.3}
_NARROW = 0.05


def first_dtype(chance: Chance) -> str:
    return chance.weighted(_AT_THE_START | _RARE if chance.happens(0.3) else _AT_THE_START)


def other_dtype(chance: Chance, dtype: str) -> str:
    """For a graph that was written for this one. A rewrite is often right in float32 alone."""
    others = ("int8", "uint8") if dtypes.width(dtype) == 8 else ("float64", "float16", "int32", "int64", "float32")
    return chance.one_of([other for other in others if other != dtype])


def kind_of(dtype: str) -> str:
    return "float" if dtype in dtypes.FLOATS else "integer" if dtype in dtypes.INTEGERS else dtype


def takes(spec: Spec, version: int, type_name: str, dtype: str) -> bool:
    """Whether an operand of this type variable, or of this fixed dtype, may have the dtype."""
    return dtype in spec.file.signatures[version].get(type_name, (type_name,))


def random_types(chance: Chance, spec: Spec, version: int, bound: Mapping[str, str]) -> dict[str, str] | None:
    """A dtype for each type variable. Those of inputs mostly agree. None if one can only be a string."""
    of_inputs = {operand.type for operand in spec.written_inputs.values()}
    types: dict[str, str] = {}
    for variable, allowed in spec.file.signatures[version].items():
        usual = next(iter((*bound.values(), *types.values())), None)
        if variable in bound:
            types[variable] = bound[variable]
        elif usual in allowed and variable in of_inputs and "float32" in allowed and chance.happens(0.9):
            types[variable] = str(usual)
        else:
            weights = _AT_THE_START if usual is None or variable in of_inputs else _OF_A_RESULT
            numeric = [dtype for dtype in allowed if dtype in dtypes.NUMERIC]
            if not numeric:
                return None
            types[variable] = chance.weighted({d: weights.get(d) or _RARE.get(d, _NARROW) for d in numeric})
    return types
