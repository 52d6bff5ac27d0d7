"""The specs at hand: those that ship with the suite, and the user's."""

import hashlib
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache
from pathlib import Path

from opconform.errors import InputError, suggest
from opconform.resources import shipped_specs
from opconform.rules import FIRST_RULES, NEWEST_RULES
from opconform.spec.pattern import Pattern
from opconform.spec.spec import Spec
from opconform.spec.structure import check_structure
from opconform.yamlfile import Document, read_yaml


def _checked_spec(document: Document) -> Spec:
    spec = Spec(document)
    check_structure(spec)
    return spec


def load_spec(path: Path) -> Spec:
    return _checked_spec(read_yaml(path))


def load_user_file(path: Path) -> Spec | Pattern:
    """Its keys tell what it is."""
    document = read_yaml(path)
    if "op" in document.data or document.data.keys().isdisjoint({"pattern", "graph"}):
        return _checked_spec(document)
    pattern = Pattern(document)
    if fold(pattern.name) in _shipped_paths(NEWEST_RULES):
        raise document.error(f"'{pattern.name}' is the name of an op, and so cannot be a pattern's", "pattern")
    return pattern


def files_digest(paths: Iterable[Path]) -> str:
    """The same however their lines end."""
    lines = [line for path in paths for line in path.read_bytes().splitlines()]
    return hashlib.sha256(b"\n".join(lines)).hexdigest()[:16]


def spec_digest(spec: Spec) -> str:
    """Of the file and its templates."""
    return files_digest(spec.files)


def spec_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the YAML files directly in the folders named."""
    files: dict[Path, Path] = {}
    for path in paths:
        found = [path]
        if path.is_dir():
            found = sorted(child for child in path.iterdir() if child.suffix.lower() in (".yaml", ".yml"))
            if not found:
                raise InputError("the folder has no .yaml files", path)
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


@cache
def fold(op: str) -> str:
    """One key for `ThresholdedRelu`, `thresholded_relu` and the like."""
    return "".join(c for c in op.lower() if c not in "_- ")


@cache
def _shipped_paths(rules: int) -> dict[str, Path]:
    return {fold(path.stem): path for path in spec_files([shipped_specs(rules)])}


@cache
def _shipped(rules: int, folded: str) -> Spec | None:
    path = _shipped_paths(rules).get(folded)
    return load_spec(path) if path else None


@cache
def _rules_of(spec: Spec) -> int:
    kept = (rules for rules in range(FIRST_RULES, NEWEST_RULES) if spec.document.path.parent == shipped_specs(rules))
    return next(kept, NEWEST_RULES)


@cache
def _shipped_pattern_paths(rules: int) -> dict[str, Path]:
    return {fold(path.stem): path for path in sorted((shipped_specs(rules) / "patterns").glob("*.yaml"))}


@cache
def _load_shipped_pattern(path: Path) -> Pattern:
    return Pattern(read_yaml(path))


def called_spec(op: str, caller: Spec) -> Spec:
    """The spec that a meaning calls. It is a shipped one, whatever a user's replace, so calls never form a circle."""
    if (spec := _shipped(_rules_of(caller), fold(op))) is None:
        raise ValueError(f"no shipped spec is named {op}. {suggest(op, Library().ops)}")
    return spec


def with_called_specs(spec: Spec) -> list[Spec]:
    """The spec, and all that its meaning calls, directly or not."""
    ops = sorted({call.op for _, one in spec.expressions(families=False) for call in one.calls})
    return list(dict.fromkeys([spec, *(other for op in ops for other in with_called_specs(called_spec(op, spec)))]))


class Library:
    """The specs that judge under one set of rules: the shipped ones, and the user's, which replace those.

    A shipped spec is read only when needed, so its file is named after its op.
    """

    def __init__(self, user_paths: Sequence[Path] = (), rules: int = NEWEST_RULES) -> None:
        self.rules = rules
        self._own: dict[str, Spec] = {}
        self._own_patterns: dict[str, Pattern] = {}
        self.user_files = spec_files(user_paths)
        for loaded in map(load_user_file, self.user_files):
            key, name = ("op", loaded.op) if isinstance(loaded, Spec) else ("pattern", loaded.name)
            if twin := self._own.get(fold(name)) or self._own_patterns.get(fold(name)):
                raise loaded.document.error(f"{name} is also defined in {twin.document.path}", key)
            if isinstance(loaded, Spec):
                self._own[fold(name)] = loaded
            else:
                self._own_patterns[fold(name)] = loaded
        self.user_specs = list(self._own.values())
        self.user_patterns = list(self._own_patterns.values())
        self._under: dict[int, Library] = {}

    def under(self, rules: int) -> "Library":
        """The same user's specs, among the shipped specs of other rules."""
        if rules not in self._under:
            self._under[rules] = copy(self)
            self._under[rules].rules = rules
        return self._under[rules]

    def __contains__(self, op: str) -> bool:
        return fold(op) in self._own or fold(op) in _shipped_paths(self.rules)

    def __getitem__(self, op: str) -> Spec:
        folded = fold(op)
        if (spec := self._own.get(folded) or _shipped(self.rules, folded)) is None:
            raise InputError(f"unknown op '{op}'. {suggest(op, self.ops)}")
        return spec

    def as_step(self, op: str) -> Spec:
        """The spec by which an op joins a scenario's chain: its first, so that the chain's bytes never change."""
        first = self.under(FIRST_RULES)
        return first[op] if op in first else self[op]

    @property
    def ops(self) -> list[str]:
        names = {key: path.stem for key, path in _shipped_paths(self.rules).items()}
        return sorted((names | {key: spec.op for key, spec in self._own.items()}).values())

    def pattern(self, name: str) -> Pattern:
        return self._own_patterns.get(fold(name)) or _load_shipped_pattern(self.pattern_path(name))

    def pattern_path(self, name: str) -> Path:
        own = self._own_patterns.get(fold(name))
        return own.document.path if own else _shipped_pattern_paths(self.rules)[fold(name)]

    @property
    def patterns(self) -> list[str]:
        """Their names. A user's op hides a pattern of its name."""
        names = {key: path.stem for key, path in _shipped_pattern_paths(self.rules).items() if key not in self._own}
        return sorted((names | {key: pattern.name for key, pattern in self._own_patterns.items()}).values())
