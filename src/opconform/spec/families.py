"""The format of `families`: cases that are declared by their choices, the constraints on those, and their inputs.

The docstrings here become part of the JSON Schema that editors show.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from pydantic import Field, StrictBool, StrictFloat, StrictInt, StringConstraints

from opconform import dtypes, limits
from opconform.spec.expression import Expression
from opconform.yamlfile import Section

PATTERNS = ("mixed", "positive", "negative", "sparse", "whole", "exact", "varied", "with_nan", "with_inf")
FORMS = ("fed", "constant", "node")
RUN_NAMES = ("run", "operand")
"""They count the runs of a case and the operands of a variadic input, from 0."""
ELEMENT_NAMES = ("value", "place", "row")
"""In `fill`: an element as the pattern made it, its index in its slice, and the index of that slice."""
PLACEHOLDER = re.compile(r"\$([A-Za-z]\w*)")
UNNAMED = "default"
"""The label of an option that ids leave out."""

Name = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[A-Za-z][A-Za-z0-9_]{0,63}$")]
Label = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,31}$")]
Formula = Annotated[list[Expression] | Expression | None, Field(union_mode="left_to_right")]
"""An expression; or several, whose results are joined into one list; or null, which is absent."""
Option = Mapping[str, Formula]
"""The names to which an option gives values."""
_Literal = StrictBool | StrictInt | StrictFloat | Label | list[StrictInt | StrictFloat] | list[Label] | None
_Literals = Annotated[list[_Literal], Field(min_length=1, max_length=limits.OPTIONS)]
_Labelled = Annotated[dict[Label, dict[Name, Formula] | Formula], Field(min_length=1, max_length=limits.OPTIONS)]


class Tensor(Section):
    """How one input is made."""

    role: Literal["data", "index", "scale", "shape"] = "data"
    """An index lies inside an axis of `size` elements, a scale is positive, and a shape is given by its name."""
    type: Expression | None = None
    """The dtype of an input of a `graph`. By default, the case's."""
    when: Expression | None = None
    """An optional input is present only where this holds."""
    shape: Formula = None
    """By default, that of its `values` or its `fill`."""
    count: Expression | None = None
    """How many operands a variadic input stands for. By default 2."""
    form: Expression | None = None
    """`fed`, `constant` or `node`. By default fed, and constant for an input that is given by its name."""
    pattern: Expression | None = None
    """The kind of random values. By default `mixed`, and `positive` for a scale."""
    along: Formula = None
    """The axes along which its slices run. By default those that a reduction reduces, or else the last."""
    size: Expression | None = None
    """For an index, the length of the axis that it points into."""
    values: list[Expression] = Field(default=[], max_length=limits.LISTED_VALUES)
    """Listed values, which come before the random ones."""
    keep: Expression | None = None
    """Only the listed values for which this holds are used."""
    fill: Expression | None = None
    """Each element, from `value`, `place` and `row`."""


class FamilyStep(Section):
    """An elementwise op before or after the op under test."""

    op: Name
    """An op, or a choice whose options are ops."""
    given: dict[Name, Expression] = Field(default={}, alias="with")
    """Its attributes, and the operands that are constant scalars."""
    inputs: dict[Name, Tensor] = Field(default={})
    """The operands that are tensors of their own. The others read the chain's value."""


class Family(Section):
    """Cases that are made from a few choices, of which every allowed pair of options meets in some case."""

    why: str
    opsets: list[Annotated[StrictInt, Field(ge=1)] | Literal["newest"]] = Field(default=[])
    """Only the versions that are in force at these opsets. By default, all."""
    choices: dict[Name, _Literals | _Labelled] = Field(default={}, max_length=limits.CHOICES)
    """The dimensions. The version and each type variable are choices too, and may be narrowed here."""
    define: dict[Name, Formula] = Field(default={}, max_length=limits.DEFINITIONS)
    """Further names, and the values of those that an option leaves out. An operand's name gives that operand."""
    require: list[Expression] = Field(default=[], max_length=limits.DEFINITIONS)
    """Constraints that every case meets."""
    crossed: list[Name] = Field(default=[])
    """Every allowed combination of these choices gets a covering array of the other choices."""
    main_dtypes: list[str] = Field(default=[])
    """Each of these gets covering arrays of its own, so that a backend with no other dtype still sees every pair."""
    strength: Annotated[StrictInt, Field(ge=1, le=3)] = 2
    """The options of any this many choices meet in some case."""
    inputs: dict[Name, Tensor] = Field(default={})
    other_inputs: Tensor | None = None
    """How the required inputs are made that are not named here."""
    outputs: dict[Name, Expression] = Field(default={})
    """Optional outputs, each with the condition on which the node has it."""
    graph: str = ""
    """The op among others, in ONNX's text format: `(OUTPUTS) {NODES}`. `inputs` are then the graph's. `$NAME` stands
    for a value, or for the text that NAME or its value names."""
    texts: dict[Label, str] = Field(default={}, max_length=limits.DEFINITIONS)
    """Pieces of the graph."""
    before: list[FamilyStep] = Field(default=[], max_length=limits.CHAIN_STEPS)
    after: list[FamilyStep] = Field(default=[], max_length=limits.CHAIN_STEPS)
    outer_type: Expression | None = None
    """The dtype at the ends of the chain, when its steps convert."""

    def options(self, choice: str) -> list[tuple[str, Option]]:
        """A choice's options, with the labels by which ids name them."""
        written = self.choices[choice]
        if isinstance(written, dict):
            return [(label, given if isinstance(given, dict) else {choice: given}) for label, given in written.items()]
        literals = [literal for item in written for literal in _without_groups(item)]
        return [(_label(choice, literal), {choice: _formula(literal)}) for literal in literals]

    def tensors(self) -> Iterator[tuple[tuple[object, ...], Tensor]]:
        """Every input that is declared, with the keys that lead to it."""
        yield from ((("inputs", name), tensor) for name, tensor in self.inputs.items())
        if self.other_inputs:
            yield ("other_inputs",), self.other_inputs
        for side, steps in (("before", self.before), ("after", self.after)):
            for index, step in enumerate(steps):
                yield from (((side, index, "inputs", name), tensor) for name, tensor in step.inputs.items())


def expressions_in(formula: Formula) -> list[Expression]:
    return formula if isinstance(formula, list) else [formula] if formula else []


def names_in(formula: Formula) -> set[str]:
    if isinstance(formula, Expression):
        return set(formula.names)
    return {name for expression in formula or () for name in expression.names}


def _without_groups(literal: _Literal) -> list[_Literal]:
    return list(dtypes.GROUPS.get(literal, [literal])) if isinstance(literal, str) else [literal]


def _formula(literal: _Literal) -> Formula:
    if isinstance(literal, list):
        return [Expression(repr(item)) for item in literal]
    return None if literal is None else Expression(repr(literal))


def _label(choice: str, literal: _Literal) -> str:
    if literal is None:
        return UNNAMED
    if isinstance(literal, bool):
        return choice if literal else f"no-{choice}"
    if isinstance(literal, list):
        return choice + (".".join(map(str, literal)).replace("+", "") or "-empty")
    return literal if isinstance(literal, str) else choice + re.sub(r"\+", "", str(literal))
