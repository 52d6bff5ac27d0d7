"""The format of a mapping: for each op, the call that a user of the runtime would write."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from opconform.backends.snippets import names_in
from opconform.spec.expression import Expression
from opconform.spec.model import Identifier
from opconform.yamlfile import Section, read_yaml


def _python_expression(text: str) -> str:
    try:
        ast.parse(text.strip(), mode="eval")
    except SyntaxError as error:
        raise ValueError(f"not a Python expression ({error.msg})") from None
    return text.strip()


def _listed(written: Any) -> Any:
    return written if isinstance(written, list) else [written]


def _call_shorthand(written: Any) -> Any:
    return {"call": written} if isinstance(written, str) else written


Python = Annotated[str, AfterValidator(_python_expression)]


RANK, SHAPE = "_rank", "_shape"
OUTPUT_COUNT = "output_count"
_LATER_KEYS = ("only_if", "fold", "returns", "ignores")


class Rule(Section):
    when: dict[Identifier, Annotated[list[Any], BeforeValidator(_listed)]] = Field(default={})
    """An input's form (`absent`, `constant`, `node`, `fed`, `computed`), an output's (`absent`, `wanted`), an
    attribute's value, a type variable's dtypes, `NAME_rank` for an input, `NAME_length` for a list input, or the
    program's `extension`. Each lists what it may be."""
    only_if: Expression | None = None
    """A condition on the same names, in the language of specs."""
    in_place: bool = False
    """In-place nodes match only rules that say so."""
    scalars: list[Identifier] = Field(default=[])
    """Inputs that are written into the call as Python numbers when they are constant scalars or lists."""
    first: Python | None = None
    """Evaluated for its effect, before `call`."""
    call: Python | None = None
    fold: Python | None = None
    """Instead of a call, for a variadic op: combines `a`, the result so far, with `b`, the next input."""
    refuse: str | None = None
    """Instead of a call: the documented reason that the runtime cannot take this."""
    returns: list[Identifier] = Field(default=[])
    """The outputs that the call gives, in order. By default, those that are not optional."""
    ignores: list[Identifier] = Field(default=[])
    """Attributes and inputs that the call does not need, because they cannot change its result."""

    @model_validator(mode="after")
    def _calls_or_refuses(self) -> "Rule":
        if [self.call, self.fold, self.refuse].count(None) != 2:
            raise ValueError("a rule needs either 'call' or 'refuse', or for a variadic op 'fold'")
        return self

    @cached_property
    def names(self) -> frozenset[str]:
        """Those in its Python."""
        return frozenset(name for code in (self.first, self.call, self.fold) if code for name in names_in(code))

    @cached_property
    def mentions(self) -> frozenset[str]:
        """Those in its Python, its conditions and `ignores`."""
        return self.names.union(self.when, self.ignores, self.only_if.names if self.only_if else ())

    @cached_property
    def ranked(self) -> list[str]:
        """The inputs whose ranks or shapes it asks for."""
        return [name.rpartition("_")[0] for name in self.mentions if name.endswith((RANK, SHAPE))]

    def __repr_args__(self) -> Iterator[tuple[str | None, Any]]:
        """An adapter's digest is taken of this, and must not change for a mapping that uses no later key."""
        return ((key, value) for key, value in super().__repr_args__() if value or key not in _LATER_KEYS)


class RecordFormat(Section):
    """How to read what the runtime prints. Group 1 of each pattern is the value."""

    data: re.Pattern[str]
    """Ends a record, and captures its elements."""
    lines: dict[Identifier, re.Pattern[str]] = Field(default={})


class MappingFile(Section):
    format: Literal[1]
    include: list[str] = Field(default=[])
    """Globs for mapping files in the same folder, whose ops are added."""
    ops: dict[Identifier, Annotated[list[Annotated[Rule, BeforeValidator(_call_shorthand)]], BeforeValidator(_listed)]]
    """For each op, its rules. The first that matches is used."""
    records: RecordFormat | None = None
    exports_onnx: bool = False
    """The backend converts to ONNX at the program's opset, so it runs every version of an op."""
    since: dict[Identifier, int] = Field(default={})
    """For an op, the oldest version that its rules express. They are written with the newest version's names."""

    def names_version(self, op: str, version: int) -> bool:
        """Whether the mapping says that it runs this version, even if it is not the newest."""
        return self.exports_onnx or (op in self.since and version >= self.since[op])

    def __repr_args__(self) -> Iterator[tuple[str | None, Any]]:
        """As for a rule."""
        return ((key, value) for key, value in super().__repr_args__() if value or key != "since")


def read_mapping(path: Path) -> MappingFile:
    mapping = read_yaml(path).parse(MappingFile)
    ops, since = dict(mapping.ops), dict(mapping.since)
    for file in sorted({file for glob in mapping.include for file in path.parent.glob(glob)} - {path}):
        document = read_yaml(file)
        included = document.parse(MappingFile)
        since |= included.since
        for op, rules in included.ops.items():
            if op in ops:
                raise document.error(f"{op} is already mapped in another file", "ops", op)
            ops[op] = rules
    return mapping.model_copy(update={"ops": ops, "since": since})
