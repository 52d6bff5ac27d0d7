"""The Python in a mapping: the names that it uses, and filling them in."""

import ast
import keyword
import math
import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from opconform.spec import numbers

_PLAIN_NAME = re.compile(r"(?!__)[A-Za-z_][A-Za-z0-9_]*")
_CLEANED_CHARACTERS = 40


def python_literal(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, np.ndarray):
        return python_literal(numbers.widen(value).tolist())
    if isinstance(value, list):
        return f"[{', '.join(map(python_literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(python_literal, value))}{',' * (len(value) == 1)})"
    return repr(value)


@lru_cache(maxsize=4096)
def names_in(code: str) -> frozenset[str]:
    parts = list(ast.walk(ast.parse(code)))
    parameters = {part.arg for part in parts if isinstance(part, ast.arg)}
    return frozenset({part.id for part in parts if isinstance(part, ast.Name)} | parameters)


@lru_cache(maxsize=4096)
def substitute(code: str, arguments: tuple[tuple[str, str], ...]) -> str:
    """An expression with other expressions in place of some of its names."""
    replacements = dict(arguments)

    class Substitution(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return ast.parse(replacements.get(node.id, node.id), mode="eval").body

    return ast.unparse(Substitution().visit(ast.parse(code, mode="eval")))


def variables_for(names: Iterable[str], reserved: Collection[str]) -> dict[str, str]:
    """A distinct Python variable for each value, whose name may be any text. A name that will do is kept.

    Only ASCII will do, because Python takes some distinct letters for one.
    """

    def will_do(name: str) -> bool:
        return bool(_PLAIN_NAME.fullmatch(name)) and not keyword.iskeyword(name) and name not in reserved

    variables = {name: name if will_do(name) else "" for name in names}
    taken = set(variables.values())
    for name in [name for name, variable in variables.items() if not variable]:
        stem = re.sub(r"[^A-Za-z0-9]+", "_", name)[-_CLEANED_CHARACTERS:].strip("_")
        stem = stem if stem[:1].isalpha() else f"value_{stem}".rstrip("_")
        variable, number = stem, 1
        while variable in taken or not will_do(variable):
            number += 1
            variable = f"{stem}_{number}"
        variables[name] = variable
        taken.add(variable)
    return variables
