"""An expression as a tree. The same tree gives values, intervals and dependencies, by the arithmetic that walks it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

Lookup = Callable[[str], Any]
"""Gives the operand that a name stands for."""


class Arithmetic(Protocol):
    """What the operators and functions do to one kind of operand, such as exact numbers or intervals."""

    def apply(self, function: str, operands: Sequence[Any]) -> Any:
        """The result of a function, or of an operator by its sign."""

    def settled(self, condition: Any) -> bool | None:
        """Whether a condition holds, if it is a single true or false. Otherwise None."""

    def call(self, op: str, inputs: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        """The first output of another spec."""


class Term:
    """A node of the tree."""

    __slots__ = ()

    @property
    def parts(self) -> tuple["Term", ...]:
        return ()

    def evaluate(self, lookup: Lookup, arithmetic: Arithmetic) -> Any:
        raise NotImplementedError

    def walk(self) -> list["Term"]:
        """This term and all below it."""
        terms, pending = [], [self]
        while pending:
            terms.append(term := pending.pop())
            pending += term.parts[::-1]
        return terms

    @property
    def names(self) -> set[str]:
        """The names that it looks up."""
        return {term.name for term in self.walk() if isinstance(term, Name)}


@dataclass(frozen=True, slots=True, eq=False)
class Literal(Term):
    value: Any

    def evaluate(self, lookup: Lookup, arithmetic: Arithmetic) -> Any:
        return self.value


@dataclass(frozen=True, slots=True, eq=False)
class Name(Term):
    name: str

    def evaluate(self, lookup: Lookup, arithmetic: Arithmetic) -> Any:
        return lookup(self.name)


@dataclass(frozen=True, slots=True, eq=False)
class _Compound(Term):
    operands: tuple[Term, ...]

    @property
    def parts(self) -> tuple[Term, ...]:
        return self.operands


@dataclass(frozen=True, slots=True, eq=False)
class Apply(_Compound):
    """A function or an operator, on its operands."""

    function: str

    def evaluate(self, lookup: Lookup, arithmetic: Arithmetic) -> Any:
        values = []
        for operand in self.operands:  # in Python 3.11, a comprehension would cost another call
            values.append(operand.evaluate(lookup, arithmetic))
        return arithmetic.apply(self.function, values)


@dataclass(frozen=True, slots=True, eq=False)
class Comparisons(_Compound):
    """Several in a row, as in `a < b <= c`."""

    signs: tuple[str, ...]

    def evaluate(self, lookup: Lookup, arithmetic: Arithmetic) -> Any:
        if len(self.signs) == 1:
            left, right = self.operands
            values = [left.evaluate(lookup, arithmetic), right.evaluate(lookup, arithmetic)]
            return arithmetic.apply(self.signs[0], values)
        values = [operand.evaluate(lookup, arithmetic) for operand in self.operands]
        result = arithmetic.apply(self.signs[0], values[:2])
        for place, sign in enumerate(self.signs[1:], 1):
            result = arithmetic.apply("and", [result, arithmetic.apply(sign, values[place : place + 2])])
        return result


@dataclass(frozen=True, slots=True, eq=False)
class Logical(_Compound):
    """`and` or `or`, elementwise. A single true or false that settles it stops the rest, which may be absent."""

    word: str

    def evaluate(self, lookup: Lookup, arithmetic: Arithmetic) -> Any:
        result = self.operands[0].evaluate(lookup, arithmetic)
        for operand in self.operands[1:]:
            if arithmetic.settled(result) == (self.word == "or"):
                break
            result = arithmetic.apply(self.word, [result, operand.evaluate(lookup, arithmetic)])
        return result


@dataclass(frozen=True, slots=True, eq=False)
class Conditional(_Compound):
    """`b if a else c`, with the operands a, b and c. A single true or false evaluates only its own branch."""

    def evaluate(self, lookup: Lookup, arithmetic: Arithmetic) -> Any:
        test, *branches = self.operands
        condition = test.evaluate(lookup, arithmetic)
        if (holds := arithmetic.settled(condition)) is not None:
            return branches[not holds].evaluate(lookup, arithmetic)
        return arithmetic.apply("where", [condition, *(branch.evaluate(lookup, arithmetic) for branch in branches)])


@dataclass(frozen=True, slots=True, eq=False)
class SpecCall(_Compound):
    """Another op. Its inputs come first among the operands, then a value for each keyword."""

    op: str
    keywords: tuple[str, ...]

    def evaluate(self, lookup: Lookup, arithmetic: Arithmetic) -> Any:
        values = [operand.evaluate(lookup, arithmetic) for operand in self.operands]
        inputs = len(values) - len(self.keywords)
        return arithmetic.call(self.op, values[:inputs], dict(zip(self.keywords, values[inputs:], strict=True)))
