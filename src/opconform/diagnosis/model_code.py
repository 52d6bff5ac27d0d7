"""A small ONNX model as the Python that builds it, which a maintainer can read and change."""

import inspect
import keyword
from collections.abc import Iterable

import numpy as np
import onnx
from onnx import AttributeProto, TensorProto, helper, numpy_helper

from opconform.adapter import Array
from opconform.diagnosis.literals import literal

_MOST_NODES = 40
_WIDTH = 100
_NO_ATTRIBUTES_NAMES = {*inspect.signature(helper.make_node).parameters, *keyword.kwlist}


class _NotPlain(Exception):
    """The model has a part that this does not write."""


def _call(function: str, *arguments: str, brackets: str = "()") -> str:
    line = f"{function}{brackets[0]}{', '.join(arguments)}{brackets[1]}"
    if len(line) <= _WIDTH and "\n" not in line:
        return line
    lines = "".join(f"{argument},\n" for argument in arguments).splitlines()
    return "\n".join([f"{function}{brackets[0]}", *(f"    {line}" for line in lines), brackets[1]])


def _list(items: Iterable[str]) -> str:
    return _call("", *items, brackets="[]")


def _type_name(code: int) -> str:
    return f"TensorProto.{TensorProto.DataType.Name(code)}"


def _has_odd_nan(array: Array) -> bool:
    """One with a sign or a payload, which `np.nan` would not give."""
    with np.errstate(invalid="ignore"):
        nans = array[array != array]
    return bool(nans.size) and nans.tobytes() != np.full(nans.size, np.nan, array.dtype).tobytes()


def _tensor(tensor: TensorProto) -> str:
    if tensor.data_location == TensorProto.EXTERNAL:
        raise _NotPlain
    described = (ascii(tensor.name), _type_name(tensor.data_type), str(list(tensor.dims)))
    if tensor.data_type == TensorProto.STRING:
        if any(item.endswith(b"\0") for item in tensor.string_data):  # make_tensor may drop those
            raise _NotPlain
        return _call("helper.make_tensor", *described, ascii(list(tensor.string_data)))
    array = numpy_helper.to_array(tensor)
    if array.dtype.kind == "c" or _has_odd_nan(array):
        raise _NotPlain
    if tensor.data_type == TensorProto.BFLOAT16:  # older releases of onnx do not take such an array
        return _call("helper.make_tensor", *described, f"{literal(array)}.tobytes()", "raw=True")
    return _call("numpy_helper.from_array", literal(array), *([ascii(tensor.name)] if tensor.name else []))


def _value(value: onnx.ValueInfoProto) -> str:
    if not value.type.WhichOneof("value"):
        return f"helper.make_empty_tensor_value_info({value.name!a})"
    if not value.type.HasField("tensor_type"):
        raise _NotPlain
    tensor = value.type.tensor_type
    sizes = [getattr(size, kind) if (kind := size.WhichOneof("value")) else None for size in tensor.shape.dim]
    shape = ascii(sizes if tensor.HasField("shape") else None)
    return f"helper.make_tensor_value_info({value.name!a}, {_type_name(tensor.elem_type)}, {shape})"


def _float32(number: float) -> str:
    """The shortest text that gives the same float32."""
    if _has_odd_nan(np.array([number], np.float32)):
        raise _NotPlain
    short = float(str(np.float32(number)))
    return literal(short if np.float32(short) == number else number)  # it is rounded twice on the way


def _attribute(attribute: AttributeProto) -> str:
    value = helper.get_attribute_value(attribute)
    is_keyword = (
        attribute.name.isascii() and attribute.name.isidentifier() and attribute.name not in _NO_ATTRIBUTES_NAMES
    )
    if not is_keyword or (isinstance(value, list) and not value):  # that would have no type
        raise _NotPlain
    match attribute.type:
        case AttributeProto.TENSOR:
            written = _tensor(value)
        case AttributeProto.GRAPH:
            written = _graph(value)
        case AttributeProto.FLOAT:
            written = _float32(value)
        case AttributeProto.FLOATS:
            written = f"[{', '.join(map(_float32, value))}]"
        case AttributeProto.INT if (
            attribute.name in ("to", "dtype", "output_dtype") and value in TensorProto.DataType.values()
        ):
            written = _type_name(value)
        case AttributeProto.STRING if value.isascii():
            written = repr(value.decode())
        case AttributeProto.INT | AttributeProto.INTS | AttributeProto.STRING | AttributeProto.STRINGS:
            written = repr(value)
        case _:
            raise _NotPlain
    return f"{attribute.name}={written}"


def _node(node: onnx.NodeProto) -> str:
    named = [f"{key}={value!a}" for key, value in (("name", node.name), ("domain", node.domain)) if value]
    ports = (ascii(list(node.input)), ascii(list(node.output)))
    return _call("helper.make_node", ascii(node.op_type), *ports, *named, *map(_attribute, node.attribute))


def _graph(graph: onnx.GraphProto) -> str:
    if graph.sparse_initializer or len(graph.node) > _MOST_NODES:
        raise _NotPlain
    parts = {
        "inputs": map(_value, graph.input),
        "outputs": map(_value, graph.output),
        **({"initializer": map(_tensor, graph.initializer)} if graph.initializer else {}),
        **({"value_info": map(_value, graph.value_info)} if graph.value_info else {}),
    }
    listed = (f"{name}={_list(items)}" for name, items in parts.items())
    return _call("helper.make_graph", _list(map(_node, graph.node)), ascii(graph.name), *listed)


def model_code(data: bytes) -> str | None:
    """Statements that leave the model's bytes in `MODEL`. None for a large or an unusual one."""
    model = onnx.load_from_string(data)
    try:
        graph = None if model.functions else _graph(model.graph)
    except _NotPlain:
        return None
    opsets = ", ".join(f"helper.make_opsetid({opset.domain!a}, {opset.version})" for opset in model.opset_import)
    made = f"helper.make_model(graph, ir_version={model.ir_version}, opset_imports=[{opsets}])"
    return graph and f"graph = {graph}\nMODEL = {made}.SerializeToString()"
