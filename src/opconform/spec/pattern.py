"""The format of a pattern: a small graph that optimisers rewrite. docs/patterns.md describes it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictBool, StrictInt, StringConstraints

from opconform import dtypes, limits
from opconform.errors import InputError, suggest
from opconform.spec.expression import Expression
from opconform.spec.families import PATTERNS, PLACEHOLDER, UNNAMED, Label, Name
from opconform.spec.model import Dtypes, Shape, Version
from opconform.yamlfile import Document, Section

DATA = ("quarters", "full", *PATTERNS)
"""The kinds of random elements. The first is the default."""

QUOTED = r'"(?:[^"\\]|\\.)*"'
"""A string or a name in ONNX's text, inside which nothing else has its meaning."""
_COMMENT = re.compile(rf"({QUOTED})|#.*")

PatternName = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^[A-Za-z][A-Za-z0-9-]{0,47}$")
]
_Word = Annotated[Label, BeforeValidator(lambda word: str(word) if isinstance(word, int | float) else word)]
_Listed = Annotated[list[StrictBool | StrictInt | float | Label], Field(min_length=1, max_length=limits.OPTIONS)]
_Labelled = Annotated[dict[_Word, Any], Field(min_length=1, max_length=limits.OPTIONS)]
_Text = Annotated[str, StringConstraints(max_length=limits.GRAPH_CHARACTERS)]
_Opsets = Annotated[list[Version], Field(min_length=1, max_length=limits.OPTIONS)]


class WrittenTensor(Section):
    shape: Shape | None = None
    """By default that of the value, or else a scalar."""
    type: str | None = None
    """By default T, unless the first op that reads the tensor needs another dtype."""
    value: Any = None
    data: str = DATA[0]
    fill: Expression | None = None
    """Each element, from `value` and `place`."""
    dynamic: list[StrictInt] = Field(default=[])
    """The axes of an input whose sizes the model leaves open."""


class Variant(Section):
    """Replaces parts of the pattern."""

    why: str = ""
    graph: _Text | None = None
    inputs: dict[Name, Any] = Field(default={})
    constants: dict[Name, Any] = Field(default={})
    outputs: list[Name] | None = None
    dtypes: Dtypes | None = None
    opsets: _Opsets | None = None
    near_misses: StrictBool = False


class PatternFile(Section):
    format: Literal[1]
    pattern: PatternName
    why: str
    source: Annotated[list[str], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)] = Field(
        min_length=1
    )
    graph: _Text
    inputs: dict[Name, Any] = Field(default={})
    constants: dict[Name, Any] = Field(default={})
    outputs: list[Name] | None = None
    dtypes: Dtypes = Field(default=["float32"])
    opsets: _Opsets = Field(default=[13])
    choices: dict[Name, _Listed | _Labelled] = Field(default={}, max_length=limits.CHOICES)
    shared: list[Name] = Field(default=[])
    """The choices whose options take turns at the near misses."""
    variants: dict[Label, Variant] = Field(default={}, max_length=limits.OPTIONS)
    skip: dict[str, str] = Field(default={})
    """Globs of changes that are not made, each with the reason."""


@dataclass(frozen=True)
class Combination:
    """One graph that a pattern writes."""

    variant: str
    """Empty for the pattern's own graph."""
    options: tuple[tuple[str, str], ...]
    """Each choice that the graph uses, with the label of its option."""
    dtype: str
    opset: int

    @property
    def label(self) -> str:
        labels = (self.variant, *(label for _, label in self.options))
        return "_".join(label for label in labels if label not in ("", UNNAMED)) or UNNAMED


class Pattern:
    def __init__(self, document: Document) -> None:
        self.document, self.file = document, document.parse(PatternFile)
        self.name = self.file.pattern
        self.options = {choice: dict(_options(choice, written)) for choice, written in self.file.choices.items()}
        """For each choice and label, the names that the option gives."""
        for choice, options in self.options.items():
            for label, name in ((label, name) for label, names in options.items() for name in names):
                if not isinstance(name, str):
                    raise document.error(f"{name} is no name that a `$` could stand before", "choices", choice, label)
        for choice in (choice for choice in self.file.shared if choice not in self.options):
            raise document.error(f"unknown choice '{choice}'. {suggest(choice, self.options)}", "shared")
        for variant in ("", *self.file.variants):
            part = self.file.variants[variant] if variant else self.file
            for name in part.inputs.keys() & part.constants.keys():
                keys = ("variants", variant) if variant else ()
                raise document.error(f"'{name}' is both an input and a constant", *keys, "constants", name)

    def part(self, variant: str) -> PatternFile:
        """The file as a variant changes it."""
        if not variant:
            return self.file
        file, changes = self.file, self.file.variants[variant]
        update = {
            key: value for key in ("why", "graph", "outputs", "dtypes", "opsets") if (value := getattr(changes, key))
        }
        if changes.graph and not changes.outputs:
            update["outputs"] = None
        update["inputs"] = {k: v for k, v in file.inputs.items() if k not in changes.constants} | changes.inputs
        update["constants"] = {k: v for k, v in file.constants.items() if k not in changes.inputs} | changes.constants
        return file.model_copy(update=update)

    def _crossed(self, combination: Combination) -> Iterator[tuple[tuple[str, str], ...]]:
        """A choice joins when the graph, or an option that is already chosen, uses one of its names."""
        try:
            Filled(self, combination)
            yield tuple(sorted(combination.options, key=lambda option: list(self.options).index(option[0])))
        except _Unchosen as unchosen:
            for label in self.options[unchosen.choice]:
                yield from self._crossed(replace(combination, options=(*combination.options, (unchosen.choice, label))))

    def combinations(self) -> list[Combination]:
        """Every one, valid or not."""
        found: list[Combination] = []
        for variant in ("", *self.file.variants):
            part = self.part(variant)
            for options in self._crossed(Combination(variant, (), part.dtypes[0], part.opsets[0])):
                found += [Combination(variant, options, *rest) for rest in product(part.dtypes, part.opsets)]
                if len(found) > limits.PATTERN_GRAPHS:
                    cause = f"its options, dtypes and opsets cross into more than {limits.PATTERN_GRAPHS:,} graphs"
                    raise self.document.error(cause, "choices")
        return list(dict.fromkeys(found))

    def has_near_misses(self, variant: str) -> bool:
        return "*" not in self.file.skip and (not variant or self.file.variants[variant].near_misses)


def _options(choice: str, written: list[Any] | dict[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    if isinstance(written, dict):
        yield from ((label, given if isinstance(given, dict) else {choice: given}) for label, given in written.items())
    else:
        yield from (
            (word if isinstance(word, str) else f"{choice}{word:g}".replace("+", ""), {choice: word})
            for word in written
        )


@dataclass
class _Unchosen(Exception):
    choice: str


class Filled:
    """A combination's graph and tensors, with each `$NAME` replaced."""

    def __init__(self, pattern: Pattern, combination: Combination, spell_dtype: Callable[[str], object] = str) -> None:
        """`spell_dtype` gives what stands for a dtype in the graph."""
        self._pattern, self._variant, self._spell_dtype = pattern, combination.variant, spell_dtype
        self._names: dict[str, Any] = {**{name: name for name in dtypes.ALL}, "T": combination.dtype}
        self._chosen = dict(combination.options)
        for choice, label in combination.options:
            self._names |= pattern.options[choice][label]
        self._items = 0
        self.part = part = pattern.part(combination.variant)
        self.graph = self._text(_COMMENT.sub(lambda found: found[1] or "", part.graph), ("graph",), 0)
        words = set(re.findall(r"\w+", self.graph))
        self.tensors = {
            (key, name): self._value(written, (key, name), 0)
            for key, declared in (("inputs", part.inputs), ("constants", part.constants))
            for name, written in declared.items()
            if name in words
        }

    def keys(self, *keys: str) -> tuple[str, ...]:
        """Those that lead to this part of the graph in the file: in the variant, if it has that part."""
        written = getattr(self._pattern.file.variants[self._variant], keys[0]) if self._variant else None
        return ("variants", self._variant, *keys) if written and (len(keys) == 1 or keys[1] in written) else keys

    def error(self, cause: str, *keys: str) -> InputError:
        return self._pattern.document.error(cause, *self.keys(*keys))

    def error_in_graph(self, cause: str, *marks: str) -> InputError:
        """At the first line of the graph on which one of these regular expressions is found, or else at its key."""
        place = self._pattern.document.place(*self.keys("graph"))
        lines = self._pattern.document.text.splitlines()[place.line - 1 : place.line + self.part.graph.count("\n")]
        found = (number for mark in marks for number, line in enumerate(lines) if re.search(mark, line))
        return InputError(cause, place._replace(line=place.line + next(found, 0)))

    def tensor(self, key: str, name: str) -> WrittenTensor:
        written = self.tensors[key, name]
        written = written if isinstance(written, dict) else {"shape" if key == "inputs" else "value": written}
        try:
            return replace(self._pattern.document, data=written).parse(WrittenTensor)
        except InputError as error:
            raise self.error(f"{name}: {error.cause}", key, name) from None

    def _count(self, items: int, keys: tuple[str, ...]) -> None:
        self._items += items
        if self._items > limits.YAML_NODES:
            raise self.error(f"with its options filled in, it has more than {limits.YAML_NODES:,} values", *keys)

    def _named(self, name: str, keys: tuple[str, ...], depth: int) -> Any:
        self._count(1, keys)  # empty options add no length, however many there are
        if name not in self._names:
            giving = {choice: set().union(*options.values()) for choice, options in self._pattern.options.items()}
            for choice in (choice for choice, names in giving.items() if name in names and choice not in self._chosen):
                raise _Unchosen(choice)
            known = {"T"}.union(*giving.values())
            raise self.error(f"no option gives '${name}' here. {suggest(name, known)}", *keys)
        if depth > limits.TEXT_DEPTH:
            raise self.error(f"'${name}' is inside more than {limits.TEXT_DEPTH} other texts", *keys)
        return self._names[name]

    def _text(self, text: str, keys: tuple[str, ...], depth: int) -> str:
        length = len(text)

        def spelled(found: re.Match[str]) -> str:
            nonlocal length
            value = self._named(found[1], keys, depth)
            if keys == ("graph",) and value in dtypes.ALL:
                value = self._spell_dtype(value)
            piece = "" if value is None else str(int(value) if isinstance(value, bool) else value)
            piece = self._text(piece, keys, depth + 1)
            if (length := length + len(piece)) > limits.GRAPH_CHARACTERS:
                raise self.error(f"the text is past the limit of {limits.GRAPH_CHARACTERS:,} characters", *keys)
            return piece

        return PLACEHOLDER.sub(spelled, text)

    def _value(self, written: Any, keys: tuple[str, ...], depth: int) -> Any:
        if isinstance(written, dict):
            return {key: self._value(item, keys, depth) for key, item in written.items()}
        if isinstance(written, list):
            self._count(len(written), keys)
            return [self._value(item, keys, depth) for item in written]
        if isinstance(written, str) and (found := PLACEHOLDER.fullmatch(written.strip())):
            return self._value(self._named(found[1], keys, depth), keys, depth + 1)
        return self._text(written, keys, depth) if isinstance(written, str) else written
