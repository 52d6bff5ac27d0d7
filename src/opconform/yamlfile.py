"""Reads the YAML that users write, within limits, and keeps the line of every key."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError
from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.constructor import BaseConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode
from ruamel.yaml.resolver import VersionedResolver

from opconform import limits
from opconform.errors import InputError, suggest
from opconform.resources import bundled
from opconform.text import shorten

Model = TypeVar("Model", bound=BaseModel)


class Place(NamedTuple):
    path: Path
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Section(BaseModel):
    """A YAML mapping with fixed keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = _required_by_key(cls)
        for key in data:
            if key not in known:
                context = {"key": str(key), "hint": suggest(str(key), known)}
                raise PydanticCustomError("unknown_key", "unknown key '{key}'. {hint}", context)
        # An optional key with nothing after it is as good as left out.
        return {key: value for key, value in data.items() if value is not None or known[key]}


@cache
def _required_by_key(section: type[Section]) -> dict[str, bool]:
    return {field.alias or name: field.is_required() for name, field in section.model_fields.items()}


class _NewestResolver(VersionedResolver):
    processing_version = (1, 2)


class _RememberingResolver(VersionedResolver):
    """Finding the type of each scalar anew would take most of the time that libyaml saves."""

    resolve = staticmethod(cache(_NewestResolver().resolve))


class _Yaml(YAML):
    def official_plug_ins(self) -> list[str]:
        """Looking for them would search a folder for each file that is read."""
        return []


def _composed_quickly(text: str) -> Node:
    """libyaml is ten times as fast, but has no limit on depth and explains less, so it reads only our own files."""
    yaml = _Yaml(typ="safe")
    yaml.Resolver = _RememberingResolver
    root: Node = yaml.compose(text)
    return root


def _constructed_quickly(node: Node, constructor: BaseConstructor) -> Any:
    """Text, integers, lists and plain mappings are most of a file, and need none of what ruamel does for a node."""
    if node.ctag is VersionedResolver.DEFAULT_SCALAR_TAG:
        return node.value
    if node.ctag is VersionedResolver.DEFAULT_SEQUENCE_TAG:
        return [_constructed_quickly(item, constructor) for item in node.value]
    if node.ctag is VersionedResolver.DEFAULT_MAPPING_TAG:
        plain = {key.value: value for key, value in node.value if key.ctag is VersionedResolver.DEFAULT_SCALAR_TAG}
        if len(plain) == len(node.value):
            return {key: _constructed_quickly(value, constructor) for key, value in plain.items()}
    if node.tag == "tag:yaml.org,2002:int" and node.value.isdecimal():
        return int(node.value)
    return constructor.construct_object(node, deep=True)


@dataclass(frozen=True)
class Document:
    path: Path
    data: dict[Any, Any]
    text: str
    _root: Node | None
    """None for a file of our own, whose lines are seldom asked for. Its nodes would take most of a run's memory."""

    @cached_property
    def root(self) -> Node:
        return self._root or _composed_quickly(self.text)

    def place(self, *keys: object) -> Place:
        """The line of the deepest of these nested keys that the file has."""
        return Place(self.path, self._follow(keys)[0])

    def error(self, cause: str, *keys: object) -> InputError:
        return InputError(cause, self.place(*keys))

    def parse(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            # A union reports every alternative; the one that got furthest is what the user meant.
            raise self._explain(max(error.errors(), key=self._progress)) from None

    def _follow(self, keys: tuple[object, ...]) -> tuple[int, list[str]]:
        node, line, found = self.root, self.root.start_mark.line, []
        for key in keys:
            for name, start, child in _children(node):
                if name == str(key):
                    node, line = child, start.start_mark.line
                    found.append(name)
                    break
        return line + 1, found

    def _progress(self, problem: ErrorDetails) -> tuple[int, bool]:
        return len(self._follow(_keys(problem))[1]), not problem["type"].endswith("_type")

    def _explain(self, problem: ErrorDetails) -> InputError:
        line, found = self._follow(_keys(problem))
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "missing":
            cause = f"the key '{problem['loc'][-1]}' is missing"
        elif problem["type"] == "unknown_key":
            found = found[:-1]
        elif problem["type"] != "value_error":
            wanted = "Input should be a mapping" if problem["type"] in ("model_type", "dict_type") else cause
            cause = f"{wanted.replace('Input should', 'should')}, not {shorten(repr(problem['input']), 60)}"
        return InputError(f"{'.'.join(found)}: {cause}" if found else cause, Place(self.path, line))


def _keys(problem: ErrorDetails) -> tuple[object, ...]:
    return (*problem["loc"], problem["ctx"]["key"]) if problem["type"] == "unknown_key" else problem["loc"]


def _children(node: Node) -> Iterator[tuple[str, Node, Node]]:
    """Each child's key, the node where its entry starts, and the child."""
    if isinstance(node, MappingNode):
        yield from ((str(key.value), key, value) for key, value in node.value)
    elif isinstance(node, SequenceNode):
        yield from ((str(index), item, item) for index, item in enumerate(node.value))


def _check_expansion(root: Node, path: Path) -> None:
    """Aliases can make a small file huge, or endless."""
    pending, seen = [(root, 1)], 0
    while pending:
        node, depth = pending.pop()
        children = node.value if isinstance(node, SequenceNode) else []
        if isinstance(node, MappingNode):
            children = [part for entry in node.value for part in entry]
        seen += len(children)
        if seen > limits.YAML_NODES or depth > limits.YAML_DEPTH:
            raise InputError(
                f"with its aliases expanded, the file is past the limit of {limits.YAML_NODES:,} values "
                f"or {limits.YAML_DEPTH} levels",
                Place(path, node.start_mark.line + 1),
            )
        pending.extend((child, depth + 1) for child in children)


def read_text(path: Path, max_bytes: int = limits.FILE_BYTES) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(max_bytes + 1)
        if len(raw) > max_bytes:
            raise InputError(f"the file is larger than the limit of {max_bytes // 1024:,} KiB", path)
        return raw.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("not UTF-8 text. If it is YAML, save it as UTF-8.", Place(path, line)) from None


def _is_ours(path: Path) -> bool:
    """A shipped baseline is not, since `--update-baseline` edits it by the places of its nodes."""
    shipped = any(map(path.is_relative_to, (bundled("specs"), bundled("cases"), bundled("backends"))))
    return shipped and "baseline" not in path.name


def read_yaml(path: Path, max_bytes: int = limits.FILE_BYTES) -> Document:
    text = read_text(path, max_bytes)
    yaml = _Yaml(typ="safe", pure=True)
    yaml.max_depth = limits.YAML_DEPTH
    is_ours = _is_ours(path)
    try:
        root = _composed_quickly(text) if is_ours else yaml.compose(text)
        if root is None:
            raise InputError("the file is empty", Place(path, 1))
        if not is_ours:
            _check_expansion(root, path)
        data = _constructed_quickly(root, yaml.constructor) if is_ours else yaml.constructor.construct_document(root)
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        cause = shorten(" ".join(filter(None, (error.context, error.problem))), 200)
        if isinstance(error, MaxDepthExceededError):
            cause = f"nested deeper than the limit of {limits.YAML_DEPTH} levels"
        raise InputError(f"not valid YAML: {cause}", Place(path, mark.line + 1 if mark else 1)) from None
    except (YAMLError, ValueError, TypeError, KeyError, AssertionError) as error:
        # ruamel lets Python's own errors out for an impossible date, a bad tag value or a mapping as a key.
        line = text.count("\n", 0, getattr(error, "position", 0)) + 1
        cause = shorten(str(error).partition("\n")[0], 200)
        raise InputError(f"not valid YAML: {cause}", Place(path, line)) from None
    if not isinstance(data, dict):
        raise InputError("expected a mapping of keys, starting with 'format: 1'", Place(path, 1))
    return Document(path, data, text, None if is_ours else root)
