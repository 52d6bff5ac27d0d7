"""What a backend compiles. It never holds the expected values."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from opconform.adapter.arrays import Array

MODEL_FILE = "model-file"
"""The extension of a program that comes as `onnx_file`."""


@dataclass(frozen=True)
class Value:
    """An input or output of a program. A dimension given by name changes from run to run.

    In an output, a name that `Program.dimensions` lacks is a size that the inputs' values decide.
    """

    name: str
    dtype: str
    shape: tuple[int | str, ...]
    lod: tuple[tuple[int, ...], ...] = ()
    strided: bool = False


@dataclass(frozen=True)
class Constant:
    """A tensor known when compiling: an initializer, or the output of a node with no inputs."""

    name: str
    array: Array
    in_node: bool = False


@dataclass(frozen=True)
class Node:
    """One op. `inputs` and `outputs` map the spec's operand names to the names of values."""

    op: str
    version: int
    inputs: Mapping[str, str]
    outputs: Mapping[str, str]
    attributes: Mapping[str, Any] = field(default_factory=dict)
    types: Mapping[str, str] = field(default_factory=dict)
    in_place: bool = False
    name: str = ""
    """The one that it has in a user's model."""
    empty_names: bool = False
    """In ONNX, its last optional inputs are left out by empty names, and not by a shorter list."""

    @property
    def bodies(self) -> list[Subgraph]:
        return [value for value in self.attributes.values() if isinstance(value, Subgraph)]

    @property
    def reads(self) -> list[str]:
        """The names of its inputs, and of the values that its bodies take from around it."""
        return list(dict.fromkeys([*self.inputs.values(), *(name for body in self.bodies for name in body.captured)]))


@dataclass(frozen=True)
class Port:
    """An input or output of a subgraph. With no name, it is the value of an attribute that gives a type."""

    name: str
    type: str
    """A dtype, or a container of one: `seq(float32)`, `optional(seq(int64))`."""
    shape: tuple[int | str, ...] | None = None
    """As declared, with a name or "" for an unknown size. None leaves the rank open too."""


@dataclass(frozen=True)
class Subgraph:
    """The value of an attribute such as a loop's body. Its own names hide those around it."""

    inputs: tuple[Port, ...]
    constants: tuple[Constant, ...]
    nodes: tuple[Node, ...]
    outputs: tuple[Port, ...]

    @property
    def captured(self) -> list[str]:
        """The values that it takes from the graphs around it."""
        own = {port.name for port in self.inputs} | {constant.name for constant in self.constants}
        taken = []
        for node in self.nodes:
            taken += [name for name in node.reads if name not in own]
            own.update(node.outputs.values())
        return list(dict.fromkeys([*taken, *(port.name for port in self.outputs if port.name not in own)]))


@dataclass(frozen=True)
class Gradient:
    """Asks for the gradient of the first output. It is returned last, and `upstream` is an input."""

    with_respect_to: str
    upstream: str


@dataclass(frozen=True)
class Program:
    opset: int
    inputs: tuple[Value, ...]
    constants: tuple[Constant, ...]
    nodes: tuple[Node, ...]
    outputs: tuple[Value, ...]
    dimensions: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """The least and greatest size that each named dimension will take."""
    gradient: Gradient | None = None
    extension: str | None = None
    """What the program needs beyond ONNX, such as `gradient` or `in-place`."""
    watches_stdout: bool = False
    onnx: bytes = b""
    """The serialised model, for an adapter without a mapping."""
    source: str = ""
    """Python that defines `model`, for an adapter with a mapping."""
    onnx_file: str = ""
    """In place of `onnx`, the path of a user's large model, for an adapter that takes the extension `MODEL_FILE`."""
    rewrites_off: tuple[str, ...] = ()
    """Those of the adapter's `named_rewrites` that the runtime must leave out for this program."""

    def source_constants(self) -> dict[str, Array]:
        """The constants that `source` takes beside the inputs. Others are written into it, or not used."""
        if not (self.constants and self.source):
            return {}
        model = next(part for part in ast.parse(self.source).body if isinstance(part, ast.FunctionDef))
        taken = {parameter.arg for parameter in model.args.args}
        # A value whose name cannot be a parameter's is fetched from the other keywords, as `variable = given[NAME]`.
        for line in model.body if model.args.kwarg else ():
            match line:
                case ast.Assign(value=ast.Subscript(value=ast.Name(id="given"), slice=ast.Constant(value=str(name)))):
                    taken.add(name)
        return {constant.name: constant.array for constant in self.constants if constant.name in taken}

    def function(self, namespace: Mapping[str, Any], tensor: Callable[[Array], Any]) -> Callable[..., Any]:
        """`source` as a function from the inputs, as keywords by their own names, to a list of outputs.

        `namespace` holds the names that the mapping uses; `tensor` converts a constant for the runtime.
        """
        scope = dict(namespace)
        exec(compile(self.source, "<mapping>", "exec"), scope)
        return partial(scope["model"], **{name: tensor(array) for name, array in self.source_constants().items()})
