"""The shapes that ONNX's text asks of parameters. Its checker does not look at them, and the oracle is lenient."""

from collections.abc import Mapping

from opconform.spec.spec import Spec


def has_misshapen_parameter(spec: Spec, version: int, shapes: Mapping[str, tuple[int, ...]]) -> bool:
    """Such as a list of one for a scalar. Exporters write that, but a backend that refuses it is not wrong."""
    declared = spec.inputs(version)
    for operand, shape in shapes.items():
        wanted = declared[operand].shape
        if wanted is not None and (len(shape) != 1 if wanted == "list" else list(shape) != wanted):
            return True
        if operand.endswith("zero_point") and shapes.get(operand.replace("zero_point", "scale"), shape) != shape:
            return True
    return False
