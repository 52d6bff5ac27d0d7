"""Which sizes of a model's values a backend cannot know when it compiles the model."""

from contextlib import suppress

from onnx import ModelProto, checker, shape_inference

from opconform.graph.attributes import tensor_proto
from opconform.graph.value_types import declared_shape
from opconform.sources.model.loading import value_info
from opconform.sources.model.trace import Trace

_READ_FOR_SHAPES = 64  # elements. A larger constant is no list of sizes or axes.


def _inferred(trace: Trace) -> ModelProto:
    model = ModelProto()
    model.CopyFrom(trace.model.skeleton)
    model.ir_version, listed = max(model.ir_version, 4), {value.name for value in model.graph.input}
    for name, constant in trace.model.constants.items():
        if constant.array.size <= _READ_FOR_SHAPES and name not in trace.inputs:
            model.graph.initializer.append(tensor_proto(constant.array, name))
        elif name not in listed:
            model.graph.input.append(value_info(name, constant.array))
    with suppress(shape_inference.InferenceError, checker.ValidationError):
        model = shape_inference.infer_shapes(model, data_prop=True)
    return model


def compiled_shapes(trace: Trace) -> dict[str, tuple[int | str, ...]]:
    """For each value that is no constant, with a name for each size that ONNX's inference leaves open.

    Open sizes that are equal on these inputs have one name, so that a fusion which needs them equal can happen.
    """
    graph = _inferred(trace).graph
    declared = {value.name: declared_shape(value.type) for value in (*graph.value_info, *graph.output, *graph.input)}
    shapes = {}
    for name in trace.values:
        sizes, known = trace.values.shape(name), declared.get(name)
        known = known if known is not None and len(known) == len(sizes) else ("",) * len(sizes)
        shapes[name] = tuple(size if own == size else f"size_of_{size}" for size, own in zip(sizes, known, strict=True))
    return shapes
