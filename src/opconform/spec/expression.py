"""Parses expressions into trees, against an allow-list. Nothing in a spec is ever executed as Python."""

import ast
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from pydantic_core import core_schema

from opconform import dtypes, limits
from opconform.adapter import Array
from opconform.errors import suggest
from opconform.floating_point import is_silent
from opconform.floating_point import silently as silently
from opconform.spec import numbers
from opconform.spec.accumulation import ACCUMULATION
from opconform.spec.functions import FUNCTIONS, LIST_FUNCTIONS
from opconform.spec.kernels import KERNELS
from opconform.spec.operators import OPERATORS, SIGNS, Operand, tensor, truth
from opconform.spec.primitives import BRACKETS, PRIMITIVES
from opconform.spec.several import SEVERAL
from opconform.spec.tree import (
    Apply,
    Arithmetic,
    Comparisons,
    Conditional,
    Literal,
    Logical,
    Lookup,
    Name,
    SpecCall,
    Term,
)
from opconform.text import shorten

CONSTANTS: dict[str, Operand] = {
    **{spelling: np.asarray(math.inf) for spelling in ("inf", "Inf", "INF", "Infinity")},
    **{spelling: np.asarray(math.nan) for spelling in ("nan", "NaN", "NAN")},
    "pi": np.asarray(math.pi),
    "true": np.asarray(True),
    "false": np.asarray(False),
    **{name: name for name in dtypes.ALL},
}
NAMED_FUNCTIONS: dict[str, Callable[..., Operand]] = (
    FUNCTIONS | PRIMITIVES | ACCUMULATION | SEVERAL | KERNELS | LIST_FUNCTIONS
)
_APPLIED = NAMED_FUNCTIONS | OPERATORS | BRACKETS


class ExpressionError(ValueError):
    """An expression that cannot be parsed, or cannot be evaluated on these operands."""

    def __init__(self, cause: str, expression: "Expression") -> None:
        super().__init__(f"in '{shorten(expression.text, 60)}': {cause}")
        self.expression = expression


class ExactArithmetic:
    """On tensors of single numbers. Integers never overflow, and floats are at least float64."""

    def apply(self, function: str, operands: Sequence[Any]) -> Any:
        return _APPLIED[function](*operands)

    def settled(self, condition: Any) -> bool | None:
        return None if truth(condition).ndim else bool(condition)

    def call(self, op: str, inputs: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        raise TypeError(f"{op}() calls another spec, which only a meaning can")


EXACT = ExactArithmetic()


class Expression:
    """A checked expression: its text, its tree, and the names, functions and other specs that it uses."""

    def __init__(self, written: str | float) -> None:
        self.written = written
        self.text = " ".join(str(written).split())
        try:
            if len(self.text) > limits.EXPRESSION_CHARACTERS:
                raise ValueError(f"longer than the limit of {limits.EXPRESSION_CHARACTERS:,} characters")
            self.tree, self.depth, self.names, self.functions, self.calls = _parsed(self.text)
        except SyntaxError as error:
            raise ExpressionError(f"not an expression ({error.msg})", self) from None
        except (ValueError, OverflowError, RecursionError, MemoryError) as error:
            raise ExpressionError(str(error) or "nested too deeply", self) from None
        self.is_list = isinstance(self.tree, Apply) and self.tree.function in ("[,]", *LIST_FUNCTIONS)

    def __repr__(self) -> str:
        return f"Expression({self.text!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Expression, (self.written,)

    def evaluate(
        self, lookup: Lookup, arithmetic: Arithmetic = EXACT, check: Callable[[Any], Any] | None = None
    ) -> Any:
        """The value. `check` raises TypeError if it is not of the kind that is needed."""
        try:
            if is_silent():
                value = self.tree.evaluate(lookup, arithmetic)
            else:
                with silently():
                    value = self.tree.evaluate(lookup, arithmetic)
            return check(value) if check else value
        except ExpressionError:
            raise
        except (TypeError, ValueError, ArithmeticError, IndexError) as error:
            raise ExpressionError(str(error), self) from None

    def tensor(self, lookup: Lookup, arithmetic: Arithmetic = EXACT) -> Array:
        return np.asarray(self.evaluate(lookup, arithmetic, tensor))

    def condition(self, lookup: Lookup, arithmetic: Arithmetic = EXACT) -> Array:
        return np.asarray(self.evaluate(lookup, arithmetic, truth))

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        def validate(written: object) -> Expression:
            if isinstance(written, list) and all(type(item) is int for item in written):
                written = str(written)
            if not isinstance(written, str | int | float):
                hint = " Put it in quotes: a comma or colon splits it." if isinstance(written, dict | list) else ""
                raise ValueError(f"should be a number or an expression, not {shorten(repr(written), 40)}.{hint}")
            return cls(written)

        return core_schema.no_info_plain_validator_function(validate)

    @classmethod
    def __get_pydantic_json_schema__(cls, *_: object) -> dict[str, Any]:
        return {"type": ["string", "number", "boolean", "array"], "items": {"type": "integer"}}


def _parse(node: ast.expr | None, depth: int, depths: set[int]) -> Term:
    if depth > limits.EXPRESSION_DEPTH:
        raise ValueError(f"nested deeper than the limit of {limits.EXPRESSION_DEPTH} levels")
    depths.add(depth)

    def parts(*children: ast.expr | None) -> tuple[Term, ...]:
        return tuple([_parse(child, depth + 1, depths) for child in children])

    match node:
        case None:  # an end that a slice leaves out
            return Literal(None)
        case ast.Constant(value=str() as text):
            return Literal(text)
        case ast.Constant(value=int() | float() as literal):
            return Literal(numbers.number(literal))
        case ast.Name(id="pi"):
            return Apply((Literal(np.asarray(-1.0)),), "acos")  # as precise as the rest of the expression
        case ast.Name(id=name):
            return Literal(CONSTANTS[name]) if name in CONSTANTS else Name(name)
        case ast.Attribute(value=ast.Name(id=name), attr="dtype"):
            return Name(f"{name}.dtype")
        case ast.List(elts=items):
            listed = [
                Apply(parts(item.value), "[*]") if isinstance(item, ast.Starred) else Apply(parts(item), "[.]")
                for item in items
            ]
            return Apply(tuple(listed), "[,]")
        case ast.Subscript(value=value, slice=ast.Slice(lower=start, upper=stop, step=step)):
            return Apply(parts(value, start, stop, step), "[:]")
        case ast.Subscript(value=value, slice=index):
            return Apply(parts(value, index), "[]")
        case ast.UnaryOp(op=op, operand=operand):
            return Apply(parts(operand), SIGNS[type(op)])
        case ast.BinOp(left=left, op=op, right=right) if type(op) in SIGNS:
            return Apply(parts(left, right), SIGNS[type(op)])
        case ast.Compare(left=left, ops=ops, comparators=rest) if all(type(op) in SIGNS for op in ops):
            return Comparisons(parts(left, *rest), tuple(SIGNS[type(op)] for op in ops))
        case ast.BoolOp(op=op, values=values):
            return Logical(parts(*values), SIGNS[type(op)])
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            return Conditional(parts(test, body, otherwise))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=keywords) if name[0].isupper():
            operands = parts(*arguments, *(keyword.value for keyword in keywords))
            return SpecCall(operands, name, tuple(keyword.arg or "**" for keyword in keywords))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            _check_call(name, len(arguments), depth)
            return Apply(parts(*arguments), name)
    raise ValueError(f"'{shorten(ast.unparse(node), 40)}' is not part of the expression language")


@lru_cache(maxsize=2**14)
def _parsed(text: str) -> tuple[Term, int, set[str], set[str], list[SpecCall]]:
    """The tree, its depth, and its names, functions and calls. Specs repeat most of their texts, and share these."""
    depths: set[int] = set()
    tree = _parse(ast.parse(text, mode="eval").body, 1, depths)
    terms = tree.walk()
    names = {term.name for term in terms if isinstance(term, Name)}
    functions = {term.function for term in terms if isinstance(term, Apply)}
    return tree, max(depths), names, functions, [term for term in terms if isinstance(term, SpecCall)]


@cache
def _parameter_names(function: str) -> list[str]:
    return list(inspect.signature(NAMED_FUNCTIONS[function]).parameters)


def _check_call(function: str, argument_count: int, depth: int) -> None:
    if function not in NAMED_FUNCTIONS:
        raise ValueError(f"unknown function '{function}'. {suggest(function, NAMED_FUNCTIONS)}")
    if function in LIST_FUNCTIONS and depth > 1:
        raise ValueError(f"{function}() makes a list, so it must stand alone")
    if len(wanted := _parameter_names(function)) != argument_count:
        raise ValueError(f"{function}({', '.join(wanted)}) takes {len(wanted)}, not {argument_count} arguments")
