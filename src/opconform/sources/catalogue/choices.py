"""A family's choices, and what its names stand for once those are made."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np

from opconform import dtypes, limits
from opconform.adapter import Array
from opconform.sources.catalogue.covering import picker
from opconform.spec import numbers
from opconform.spec.expression import Expression, ExpressionError
from opconform.spec.families import FORMS, PATTERNS, RUN_NAMES, Family, Formula, Option, expressions_in, names_in
from opconform.spec.family_checks import operands_by_name
from opconform.spec.operators import Operand, Several
from opconform.spec.spec import Spec, Types
from opconform.value_class import value_class

_WORDS = {word: word for word in (*PATTERNS, *FORMS)}


def blamed(formula: Formula) -> Expression:
    """The expression that an error in a formula is shown at."""
    return (expressions_in(formula) or [Expression("[]")])[0]


class Choices:
    """The choices of one family of one spec: the version, each type variable, and then the family's own."""

    def __init__(self, spec: Spec, name: str, family: Family) -> None:
        self.spec, self.name, self.family = spec, name, family
        in_force = {spec.versions[-1] if opset == "newest" else spec.version_at(opset) for opset in family.opsets}
        self.versions = [version for version in spec.versions if version in in_force or not family.opsets]
        self.options: dict[str, list[tuple[str, Option]]] = {
            "version": [(str(version), {"version": Expression(version)}) for version in self.versions]
        }
        signatures = spec.file.signatures.values()
        self.variables = list(dict.fromkeys(variable for signature in signatures for variable in signature))
        for variable in self.variables:
            taken = dict.fromkeys(dtype for signature in signatures for dtype in signature.get(variable, ()))
            # Few families make sense on strings, so one has them only if it names them, or if there is nothing else.
            usual = dtypes.NUMERIC if len(taken) > 1 else dtypes.ALL
            wanted = dict(family.options(variable)) if variable in family.choices else usual
            self.options[variable] = [(dtype, {variable: Expression(dtype)}) for dtype in taken if dtype in wanted]
        self.options |= {choice: family.options(choice) for choice in family.choices if choice not in self.options}
        self.listed = list(self.options.values())
        self.index = {choice: index for index, choice in enumerate((*self.options, *RUN_NAMES))}
        self.given_by = {
            name: self.index[choice]
            for choice, options in self.options.items()
            for _, option in options
            for name in option
        }
        self.operands = {name: operand for name, operand in operands_by_name(spec).items() if self.defines(name)}
        """The names that give an attribute or an input its value, each with that operand."""
        self._behind_name: Callable[[str], frozenset[int]] = cache(self._find_behind)
        self._remembered: dict[object, tuple[Callable[[tuple[int, ...]], object], dict[object, Any]]] = {}

    def defines(self, name: str) -> bool:
        return name in self.given_by or name in self.family.define

    def behind(self, names: Iterable[str]) -> frozenset[int]:
        """The indices of the choices on which these names depend. `run` and `operand` count as the last two."""
        return frozenset().union(*map(self._behind_name, names))

    def _find_behind(self, name: str) -> frozenset[int]:
        if name in RUN_NAMES:
            return frozenset([self.index[name]])
        own = [self.given_by[name]] if name in self.given_by else []
        formulas = [option.get(name) for index in own for _, option in self.listed[index]]
        return self.behind(set().union(*map(names_in, [*formulas, self.family.define.get(name)]))).union(own)

    def remembered(self, key: object, names: Iterable[str], row: tuple[int, ...], compute: Callable[[], Any]) -> Any:
        """`compute()`, which depends only on these names, once for all the rows that agree on them."""
        if (memory := self._remembered.get(key)) is None:
            memory = self._remembered[key] = picker(self.behind(names)), {}
        relevant, results = memory
        if (picked := relevant(row)) not in results:
            results[picked] = compute()
        return results[picked]

    def forget(self) -> None:
        self._remembered.clear()


@value_class
class Combination:
    """An option of each choice, which fixes a case."""

    choices: Choices
    row: tuple[int, ...]
    """The index of each choice's option, and then the run and the operand."""

    def at(self, run: int, operand: int = 0) -> "Combination":
        return self if (run, operand) == self.row[-2:] else Combination(self.choices, (*self.row[:-2], run, operand))

    def label(self, choice: str) -> str:
        return self.choices.options[choice][self.row[self.choices.index[choice]]][0]

    @property
    def version(self) -> int:
        return self.choices.versions[self.row[0]]

    @property
    def types(self) -> Types:
        return {variable: self.label(variable) for variable in self.choices.spec.file.signatures[self.version]}

    @property
    def runs(self) -> int:
        formula = self.formula("runs")
        return 1 if formula is None else self.integer(formula, 1, limits.RUNS_PER_CASE)

    def formula(self, name: str) -> Formula:
        """What defines a name here: its option, or else the family."""
        index = self.choices.given_by.get(name)
        option = {} if index is None else self.choices.listed[index][self.row[index]][1]
        return option.get(name, self.choices.family.define.get(name))

    def lookup(self, name: str) -> Operand:
        if name in RUN_NAMES:
            return np.asarray(self.row[self.choices.index[name]])
        value: Operand = _WORDS.get(name) or self.value(self.formula(name))
        return value

    def value(self, formula: Formula) -> Any:
        if formula is None:
            return None
        if isinstance(formula, list):
            texts = [self._through(part, part.evaluate) for part in formula]
            if texts and all(isinstance(text, str | Several) for text in texts):
                return Several(word for text in texts for word in ([text] if isinstance(text, str) else text))
            parts = [np.ravel(self._through(part, part.tensor)) for part in formula]
            parts = [part for part in parts if part.size]
            return np.concatenate(numbers.align(*parts)) if parts else np.empty(0, np.int64)
        return self._through(formula, formula.evaluate)

    def _through(self, expression: Expression, evaluate: Callable[[Callable[[str], Operand]], Any]) -> Any:
        return self.choices.remembered(evaluate, expression.names, self.row, lambda: evaluate(self.lookup))

    def holds(self, condition: Expression) -> bool:
        """A condition on lists must hold for all their items."""
        return bool(self._through(condition, condition.condition).all())

    def word(self, expression: Expression, known: Iterable[str], kind: str) -> str:
        word = self.value(expression)
        if not isinstance(word, str) or word not in known:
            raise ExpressionError(f"{kind} is needed: {', '.join(known)}", expression)
        return word

    def integers(self, formula: Formula, least: int, greatest: int) -> tuple[int, ...]:
        value = self.value(formula)
        items: list[Any] = value.ravel().tolist() if isinstance(value, np.ndarray) else [None]
        if not all(type(item) is int and least <= item <= greatest for item in items):
            got = items if isinstance(value, np.ndarray) else value or "nothing"
            cause = f"integers from {least:,} to {greatest:,} are needed, and it gives {got}"
            raise ExpressionError(cause, blamed(formula))
        return tuple(items)

    def integer(self, formula: Formula, least: int, greatest: int) -> int:
        items = self.integers(formula, least, greatest)
        if len(items) != 1:
            raise ExpressionError("one number is needed, not a list", blamed(formula))
        return items[0]

    def with_elements(self, elements: Mapping[str, Array]) -> Callable[[str], Operand]:
        """A lookup that also knows the names of `fill` and `keep`."""
        return lambda name: elements[name] if name in elements else self.lookup(name)
