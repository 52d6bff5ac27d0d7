"""Reads a user's model, and refuses one that is damaged or past a limit."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError, EncodeError  # type: ignore[import-untyped]
from onnx import GraphProto, ModelProto, NodeProto, ValueInfoProto, helper, inliner

from opconform import limits
from opconform.adapter import MODEL_FILE, Array, Constant, Program, dtype_name
from opconform.errors import InputError
from opconform.graph.attributes import dense_array
from opconform.graph.from_onnx import DEFAULT_DOMAIN, constant_of
from opconform.graph.value_types import element_type
from opconform.sources.model.external_data import (
    array_of,
    bodies_of,
    check_size,
    external_bytes,
    is_external,
    load_into,
    tensors_of,
)


@dataclass(frozen=True)
class Model:
    """A model with its weights taken out, so that they are held once."""

    name: str
    skeleton: ModelProto
    """With local functions inlined and nodes in order, and with neither initializers nor Constant nodes."""
    constants: Mapping[str, Constant]
    file: Path | None
    content: bytes
    """What a backend is given: the user's bytes, with any external data inside. Empty for a large file."""
    digest: str

    @property
    def opset(self) -> int:
        return next((entry.version for entry in self.skeleton.opset_import if entry.domain in DEFAULT_DOMAIN), 0)

    @property
    def needed_inputs(self) -> list[ValueInfoProto]:
        """An initializer that is listed as an input is only its default."""
        return [value for value in self.skeleton.graph.input if value.name not in self.constants]

    def within(self, program: Program) -> Program:
        """The program with the user's bytes, or for a large model with its path."""
        if self.content:
            return replace(program, onnx=self.content)
        return replace(program, onnx_file=str(self.file), extension=MODEL_FILE)

    def with_values_fed(self, fed: Mapping[str, Array]) -> bytes:
        """The model with inputs in place of the nodes that give these values. Empty if that is too large."""
        if not self.content:
            assert self.file
            if sum(constant.array.nbytes for constant in self.constants.values()) > limits.ONNX_BYTES:
                return b""
        model = ModelProto.FromString(self.content or self.file.read_bytes())  # type: ignore[union-attr]
        for tensor in filter(is_external, tensors_of(model)):
            load_into(tensor, self.file)
        model = _inlined(model)
        graph = model.graph
        for place in reversed(range(len(graph.node))):
            if not fed.keys().isdisjoint(graph.node[place].output):
                del graph.node[place]
        graph.input.extend(value_info(name, array) for name, array in fed.items())
        return bytes(model.SerializeToString())


def value_info(name: str, array: Array) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, element_type(dtype_name(array)), array.shape)


def label_of(node: NodeProto) -> str:
    return node.name or next(filter(None, node.output), node.op_type)


def reads_of(node: NodeProto) -> list[str]:
    """Its inputs, and the values that its bodies take from around it."""
    names = list(filter(None, node.input))
    for body in bodies_of(node):
        own = {value.name for value in (*body.input, *body.initializer)}
        own.update(name for inner in body.node for name in inner.output)
        taken = [*(name for inner in body.node for name in reads_of(inner)), *(value.name for value in body.output)]
        names += [name for name in taken if name not in own]
    return list(dict.fromkeys(names))


def _count_nodes(model: ModelProto) -> int:
    """With those in bodies, and with each call of a local function expanded."""
    functions = {(function.domain, function.name, function.overload): function for function in model.functions}
    counts: dict[tuple[str, str, str], int | None] = {}

    def count(nodes: Iterable[NodeProto]) -> int:
        total = 0
        for node in nodes:
            if (key := (node.domain, node.op_type, node.overload)) in functions and key not in counts:
                counts[key] = None
                counts[key] = count(functions[key].node)
            if (own := counts.get(key, 1)) is None:
                raise ValueError(f"its local function '{node.op_type}' calls itself")
            total += max(own, 1) + sum(count(body.node) for body in bodies_of(node))
            if total > limits.MODEL_NODES:
                raise ValueError(f"it has more nodes than the limit of {limits.MODEL_NODES:,}")
        return total

    try:
        return count(model.graph.node)
    except RecursionError:
        raise ValueError("its local functions are nested too deeply") from None


def _inlined(model: ModelProto) -> ModelProto:
    try:
        return inliner.inline_local_functions(model) if model.functions else model
    except Exception as error:  # the errors of ONNX's C++ have no common class
        raise ValueError(f"its local functions cannot be inlined: {error}") from None


def _in_order(nodes: list[NodeProto], given: Collection[str]) -> list[NodeProto]:
    """Each after those that it reads, and otherwise as they were. Runtimes take them in any order."""
    producers: dict[str, int] = {}
    for place, node in enumerate(nodes):
        for name in filter(None, node.output):
            if name in given or name in producers:
                raise ValueError(f"the value '{name}' is given twice")
            producers[name] = place
    followers: list[list[int]] = [[] for _ in nodes]
    waiting = []
    for place, node in enumerate(nodes):
        computed = [name for name in reads_of(node) if name not in given]
        for name in computed:
            if name not in producers:
                raise ValueError(f"nothing gives '{name}', which the node '{label_of(node)}' reads")
            followers[producers[name]].append(place)
        waiting.append(len(computed))
    ready, order = [place for place, count in enumerate(waiting) if not count], []
    while ready:
        order.append(place := heappop(ready))
        for follower in followers[place]:
            waiting[follower] -= 1
            if not waiting[follower]:
                heappush(ready, follower)
    if len(order) < len(nodes):
        raise ValueError(f"its nodes form a circle, at or before '{label_of(nodes[waiting.index(max(waiting))])}'")
    return [nodes[place] for place in order]


def _check_names(graph: GraphProto) -> None:
    """protobuf gives bytes for a string that is not UTF-8."""
    names: list[object] = [value.name for value in (*graph.input, *graph.output, *graph.initializer)]
    names += [name for node in graph.node for name in (node.name, node.op_type, node.domain, *node.input, *node.output)]
    for name in [name for name in names if not isinstance(name, str)]:
        raise ValueError(f"the name {name!r} is not UTF-8 text")
    for node in graph.node:
        for body in bodies_of(node):
            _check_names(body)


def _taken_apart(model: ModelProto, file: Path | None) -> tuple[ModelProto, dict[str, Constant]]:
    graph, nodes = model.graph, []
    _check_names(graph)
    constants = {tensor.name: Constant(tensor.name, array_of(tensor, file)) for tensor in graph.initializer}
    for sparse in graph.sparse_initializer:
        constants[sparse.values.name] = Constant(sparse.values.name, dense_array(sparse))
    for node in graph.node:
        if node.op_type == "Constant" and node.domain in DEFAULT_DOMAIN:
            if len(node.output) != 1:
                raise ValueError(f"the Constant node '{label_of(node)}' has {len(node.output)} outputs")
            if node.output[0] in constants:
                raise ValueError(f"the value '{node.output[0]}' is given twice")
            try:
                constants[node.output[0]] = constant_of(node)
                continue
            except ValueError:
                pass  # it stays a node, which is judged or named like any other
        nodes.append(node)
    given = constants.keys() | {value.name for value in graph.input}
    made = {name for node in nodes for name in node.output}
    for value in [value for value in graph.output if value.name not in given and value.name not in made]:
        raise ValueError(f"nothing gives its output '{value.name}'")
    bare = GraphProto(node=_in_order(nodes, given), input=graph.input, output=graph.output, value_info=graph.value_info)
    skeleton = ModelProto(
        graph=bare, ir_version=model.ir_version, opset_import=model.opset_import, functions=model.functions
    )
    return skeleton, constants


def _parsed(content: bytes) -> ModelProto:
    if content.startswith(b"version https://git-lfs"):
        raise ValueError("it is not an ONNX model, but Git LFS's pointer to one. `git lfs pull` fetches the model")
    try:
        model: ModelProto = ModelProto.FromString(content)
    except DecodeError:
        raise ValueError("it is not an ONNX model: it cannot be parsed") from None
    if not (model.HasField("graph") and model.opset_import):
        raise ValueError("it is not an ONNX model: it has no graph, or imports no opset")
    if not model.graph.output:
        raise ValueError("the model has no output")
    newest = onnx.defs.onnx_opset_version()
    for entry in [entry for entry in model.opset_import if entry.domain in DEFAULT_DOMAIN and entry.version > newest]:
        raise ValueError(f"it imports opset {entry.version}, and the installed onnx knows only those up to {newest}")
    _count_nodes(model)
    return model


def _loaded(name: str, content: bytes, file: Path | None) -> Model:
    with ThreadPoolExecutor(1) as thread:
        hashing = thread.submit(hashlib.sha256, content)
        model, digest, size = _parsed(content), hashing.result(), len(content)
    external = []
    for tensor in tensors_of(model):
        check_size(tensor.name, tensor.dims)
        if is_external(tensor):
            external.append(tensor)
            digest.update(data := external_bytes(tensor, file).data)
            size += data.nbytes
    if file and size > limits.SENT_MODEL_BYTES:
        content, initializers = b"", {tensor.name for tensor in model.graph.initializer}
        for tensor in [tensor for tensor in external if tensor.name not in initializers or not tensor.name]:
            load_into(tensor, file)
    elif external:
        for tensor in external:
            load_into(tensor, file)
        content = model.SerializeToString()
    skeleton, constants = _taken_apart(_inlined(model), file)
    return Model(name, skeleton, constants, file and file.absolute(), content, digest.hexdigest()[:16])


def load_model(given: Path | ModelProto) -> Model:
    """Raises InputError, with the cause."""
    name = str(given) if isinstance(given, Path) else "the model"
    try:
        if isinstance(given, ModelProto):
            return _loaded(name, given.SerializeToString(), None)
        if given.exists() and not (given.is_file() and given.stat().st_size < 2**31):
            raise ValueError("it is not an ONNX model, which is a file of less than 2 GB")
        return _loaded(name, given.read_bytes(), given)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", error.filename or name) from None
    except EncodeError:
        raise InputError("it is over 2 GB. Save it with external data, and give its path", name) from None
    except ValueError as error:
        raise InputError(str(error), name) from None
