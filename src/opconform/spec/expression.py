"""Parses expressions against an allow-list. Nothing in a spec is ever executed as Python."""

import ast
import inspect
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, reduce
from itertools import pairwise
from typing import Any

import numpy as np
from pydantic_core import core_schema

from opconform import dtypes, limits
from opconform.adapter import Array
from opconform.errors import suggest
from opconform.spec import numbers
from opconform.spec.functions import FUNCTIONS, LIST_FUNCTIONS
from opconform.spec.operators import BINARY, COMPARISONS, UNARY, Operand, tensor, truth, where
from opconform.text import shorten

Lookup = Callable[[str], Operand]
_Compiled = Callable[[Lookup], Operand]

CONSTANTS: dict[str, Operand] = {
    **{spelling: np.asarray(math.inf) for spelling in ("inf", "Inf", "INF", "Infinity")},
    **{spelling: np.asarray(math.nan) for spelling in ("nan", "NaN", "NAN")},
    "pi": np.asarray(math.pi),
    "true": np.asarray(True),
    "false": np.asarray(False),
    **{name: name for name in dtypes.ALL},
}


_silenced = ContextVar("silenced", default=False)


@contextmanager
def silently() -> Iterator[None]:
    """Without numpy's warnings. Put it around many expressions, since entering it costs as much as a short one."""
    token = _silenced.set(True)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        _silenced.reset(token)


class ExpressionError(ValueError):
    """An expression that cannot be parsed, or cannot be evaluated on these operands."""

    def __init__(self, cause: str, expression: "Expression") -> None:
        super().__init__(f"in '{shorten(expression.text, 60)}': {cause}")
        self.expression = expression


class Expression:
    """A checked expression. `names` are those that it needs looked up."""

    def __init__(self, written: str | float) -> None:
        self.written = written
        self.text = " ".join(str(written).split())
        self.names: set[str] = set()
        self.functions: set[str] = set()
        self.depth = 0
        self.is_list = False
        try:
            if len(self.text) > limits.EXPRESSION_CHARACTERS:
                raise ValueError(f"longer than the limit of {limits.EXPRESSION_CHARACTERS:,} characters")
            self._compiled = self._compile(ast.parse(self.text, mode="eval").body, 1)
        except SyntaxError as error:
            raise ExpressionError(f"not an expression ({error.msg})", self) from None
        except (ValueError, OverflowError, RecursionError, MemoryError) as error:
            raise ExpressionError(str(error) or "nested too deeply", self) from None

    def __repr__(self) -> str:
        return f"Expression({self.text!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Expression, (self.written,)

    def evaluate(self, lookup: Lookup) -> Operand:
        return self._guarded(lookup, lambda result: result)

    def tensor(self, lookup: Lookup) -> Array:
        return np.asarray(self._guarded(lookup, tensor))

    def condition(self, lookup: Lookup) -> Array:
        return np.asarray(self._guarded(lookup, truth))

    def _guarded(self, lookup: Lookup, expect: Callable[[Operand], Operand]) -> Operand:
        try:
            if _silenced.get():
                return expect(self._compiled(lookup))
            with silently():
                return expect(self._compiled(lookup))
        except ExpressionError:
            raise
        except (TypeError, ValueError, ArithmeticError) as error:
            raise ExpressionError(str(error), self) from None

    def _compile(self, node: ast.expr, depth: int) -> _Compiled:
        if depth > limits.EXPRESSION_DEPTH:
            raise ValueError(f"nested deeper than the limit of {limits.EXPRESSION_DEPTH} levels")
        self.depth = max(self.depth, depth)

        def parts(*children: ast.expr) -> list[_Compiled]:
            return [self._compile(child, depth + 1) for child in children]

        match node:
            case ast.Constant(value=str() as text):
                return lambda _: text
            case ast.Constant(value=int() | float() as literal):
                value = numbers.number(literal)
                return lambda _: value
            case ast.Name(id="pi"):
                return lambda _: FUNCTIONS["acos"](np.asarray(-1.0))  # as precise as the rest of the expression
            case ast.List(elts=items) if depth == 1:
                self.is_list = True
                return _call(_integer_list, parts(*items))
            case ast.Name(id=name) if name in CONSTANTS:
                return lambda _: CONSTANTS[name]
            case ast.Name(id=name):
                self.names.add(name)
                return lambda lookup: lookup(name)
            case ast.Attribute(value=ast.Name(id=name), attr="dtype"):
                self.names.add(f"{name}.dtype")
                return lambda lookup: lookup(f"{name}.dtype")
            case ast.UnaryOp(op=op, operand=operand) if type(op) in UNARY:
                return _call(UNARY[type(op)], parts(operand))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in BINARY:
                return _call(BINARY[type(op)], parts(left, right))
            case ast.Compare(left=left, ops=ops, comparators=rest) if all(type(o) in COMPARISONS for o in ops):
                return _call(_chained([COMPARISONS[type(op)] for op in ops]), parts(left, *rest))
            case ast.BoolOp(op=op, values=values):
                return _logical(isinstance(op, ast.Or), parts(*values))
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                return _conditional(*parts(test, body, otherwise))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return _call(self._function(name, len(arguments), depth), parts(*arguments))
        raise ValueError(f"'{shorten(ast.unparse(node), 40)}' is not part of the expression language")

    def _function(self, name: str, argument_count: int, depth: int) -> Callable[..., Operand]:
        function = FUNCTIONS.get(name) or LIST_FUNCTIONS.get(name)
        if function is None:
            raise ValueError(f"unknown function '{name}'. {suggest(name, [*FUNCTIONS, *LIST_FUNCTIONS])}")
        if name in LIST_FUNCTIONS:
            if depth > 1:
                raise ValueError(f"{name}() makes a list, so it must stand alone")
            self.is_list = True
        self.functions.add(name)
        wanted = _parameter_names(function)
        if len(wanted) != argument_count:
            raise ValueError(f"{name}({', '.join(wanted)}) takes {len(wanted)}, not {argument_count} arguments")
        return function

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


@cache
def _parameter_names(function: Callable[..., Operand]) -> list[str]:
    return list(inspect.signature(function).parameters)


def _integer_list(*items: Operand) -> Array:
    if not all(tensor(item).ndim == 0 and numbers.is_integral(tensor(item)) for item in items):
        raise TypeError("a list in brackets holds integers")
    return np.array(items, np.int64)


def _call(function: Callable[..., Operand], arguments: list[_Compiled]) -> _Compiled:
    match arguments:
        case [only]:
            return lambda lookup: function(only(lookup))
        case [first, second]:
            return lambda lookup: function(first(lookup), second(lookup))
    return lambda lookup: function(*[argument(lookup) for argument in arguments])


def _chained(comparisons: list[Callable[..., Array]]) -> Callable[..., Operand]:
    def apply(*operands: Operand) -> Operand:
        results = [compare(*pair) for compare, pair in zip(comparisons, pairwise(operands), strict=True)]
        return np.asarray(reduce(np.logical_and, results))

    return apply if len(comparisons) > 1 else comparisons[0]


def _logical(is_or: bool, operands: list[_Compiled]) -> _Compiled:
    """Elementwise, but a single true or false that settles it stops the rest, which may be absent."""

    def apply(lookup: Lookup) -> Operand:
        result = truth(operands[0](lookup))
        for operand in operands[1:]:
            if result.ndim == 0 and bool(result) == is_or:
                break
            other = truth(operand(lookup))
            result = np.asarray(result | other if is_or else result & other)
        return result

    return apply


def _conditional(test: _Compiled, body: _Compiled, otherwise: _Compiled) -> _Compiled:
    def apply(lookup: Lookup) -> Operand:
        condition = truth(test(lookup))
        if condition.ndim == 0:
            return body(lookup) if condition else otherwise(lookup)
        return where(condition, body(lookup), otherwise(lookup))

    return apply
