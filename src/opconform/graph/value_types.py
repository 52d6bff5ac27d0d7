"""The type of a value, to and from ONNX. It is a dtype, or a container of one, such as `optional(seq(int64))`."""

from functools import cache

from onnx import TensorProto, TypeProto, helper

from opconform import dtypes
from opconform.adapter import STRING, Port, numpy_dtype
from opconform.spec.routines import OPTIONAL, SEQUENCE, element_dtype, unwrapped, wrapped


@cache
def element_type(dtype: str) -> int:
    return int(helper.np_dtype_to_tensor_dtype(numpy_dtype(dtype)))


def schema_spelling(value_type: str) -> str:
    dtype = element_dtype(value_type)
    return value_type.replace(dtype, f"tensor({dtypes.ONNX_NAMES.get(dtype, dtype)})")


def type_proto(port: Port) -> TypeProto:
    for container, make in ((OPTIONAL, helper.make_optional_type_proto), (SEQUENCE, helper.make_sequence_type_proto)):
        if (content := unwrapped(container, port.type)) != port.type:
            return make(type_proto(Port(port.name, content, port.shape)))
    shape = None if port.shape is None else [None if size == "" else size for size in port.shape]
    return helper.make_tensor_type_proto(element_type(port.type), shape)


def declared_shape(declared: TypeProto) -> tuple[int | str, ...] | None:
    """That of a tensor, or of those in a container."""
    if (kind := declared.WhichOneof("value")) in ("sequence_type", "optional_type"):
        return declared_shape(getattr(declared, kind).elem_type)
    if not declared.tensor_type.HasField("shape"):
        return None
    # Some exporters write -1 for a size that they do not know.
    sizes = declared.tensor_type.shape.dim
    return tuple(
        size.dim_value if size.HasField("dim_value") and size.dim_value >= 0 else size.dim_param for size in sizes
    )


def declared_type(declared: TypeProto) -> str:
    if declared.HasField("sequence_type"):
        return wrapped(SEQUENCE, declared_type(declared.sequence_type.elem_type))
    if declared.HasField("optional_type"):
        return wrapped(OPTIONAL, declared_type(declared.optional_type.elem_type))
    if declared.tensor_type.elem_type not in helper.get_all_tensor_dtypes():
        raise ValueError("only tensors, sequences and optionals can be judged")
    if declared.tensor_type.elem_type == TensorProto.STRING:
        return STRING
    return str(helper.tensor_dtype_to_np_dtype(declared.tensor_type.elem_type).name)
