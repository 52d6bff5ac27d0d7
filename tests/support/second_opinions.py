"""What the tests on ONNX's node cases and function bodies share."""

import onnx

from opconform import dtypes
from support.own_cases import LIBRARY


def nodes_in(graph):
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from nodes_in(attribute.g)


def element_types(declared):
    kind = declared.WhichOneof("value")
    if kind == "tensor_type":
        yield declared.tensor_type.elem_type
    elif kind in ("sequence_type", "optional_type"):
        yield from element_types(getattr(declared, kind).elem_type)


def why_out_of_reach(model):
    """Why the suite cannot judge this model, or None. Any other reason for which it is refused is a fault."""
    opset = next((imported.version for imported in model.opset_import if not imported.domain), None)
    for node in nodes_in(model.graph):
        if node.domain:
            return f"{node.domain} is not the default domain"
        version = onnx.defs.get_schema(node.op_type, opset).since_version
        if node.op_type != "Constant" and not (node.op_type in LIBRARY and version in LIBRARY[node.op_type].versions):
            return f"{node.op_type}-{version} has no spec"
    for value in (*model.graph.input, *model.graph.output):
        for element_type in element_types(value.type):
            dtype = onnx.helper.tensor_dtype_to_np_dtype(element_type).name
            if dtype not in dtypes.SPELLINGS and element_type != onnx.TensorProto.STRING:
                return f"the suite has no {dtype}"
    return None
