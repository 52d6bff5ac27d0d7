"""The route through NVIDIA's ONNX parser."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import ml_dtypes
import numpy as np
import onnx

from opconform.adapter import Miscompiled, Node, Program, numpy_dtype

from .library import Library, failure
from .network import Network, Part, read_back
from .numbers import same_in

# For the ops that become one activation layer: its type, and the parameters that become alpha and beta.
_ACTIVATIONS = {
    "Clip": ("CLIP", "min", "max"),
    "Elu": ("ELU", "alpha", None),
    "HardSigmoid": ("HARD_SIGMOID", "alpha", "beta"),
    "LeakyRelu": ("LEAKY_RELU", "alpha", None),
    "Selu": ("SELU", "alpha", "gamma"),
    "ThresholdedRelu": ("THRESHOLDED_RELU", "alpha", None),
}


def _merged(programs: Sequence[Program], prefixes: Sequence[str]) -> bytes:
    """The programs side by side in one model, because the parser takes only an empty network."""
    models = [onnx.load_from_string(program.onnx) for program in programs]
    for model, prefix in zip(models, prefixes, strict=True):
        onnx.compose.add_prefix_graph(model.graph, prefix, inplace=True)
        for value in (*model.graph.input, *model.graph.output):
            for size in value.type.tensor_type.shape.dim:
                if size.dim_param:  # TensorRT holds dimensions of one name to be equal
                    size.dim_param = prefix + size.dim_param
    for model in models[1:]:
        models[0].graph.MergeFrom(model.graph)
    return bytes(models[0].SerializeToString())


def _parse_failure(parser: Any) -> Exception:
    error = parser.get_error(0)
    return failure(f"{error.code().name}: {error.desc()}")


def _parameter(program: Program, node: Node, name: str | None) -> Any:
    """Its value if it is given and is constant."""
    constants = {constant.name: constant.array for constant in program.constants}
    value = node.attributes.get(name or "", constants.get(node.inputs.get(name or "", "")))
    return None if value is None else np.asarray(value).item()


def _activation_faults(program: Program, node: Node, layer: Any) -> Iterator[str]:
    kind, *names = _ACTIVATIONS[node.op]
    dtype = numpy_dtype(node.types["T"])
    given = [_parameter(program, node, name) for name in names]
    if layer.type.name != kind or any(value != value for value in given):
        return  # NaN has several readings
    if kind == "CLIP" and None not in given and given[0] > given[1] and node.version < 13:
        return  # any result is allowed
    describe: Callable[[Any], Any] = np.iinfo if dtype.kind in "iu" else ml_dtypes.finfo
    limits = describe(np.float32 if dtype == np.float64 else dtype)
    for name, wanted, built, limit in zip(
        names, given, (layer.alpha, layer.beta), (limits.min, limits.max), strict=True
    ):
        if wanted is None:
            if kind == "CLIP" and name not in node.inputs and abs(built) < abs(float(limit)):
                yield f"there is no {name}, and the parser's {kind} layer has {built}"
            continue
        if not same_in(node.types["T"], built, wanted):
            yield f"{name} is {wanted}, and the parser's {kind} layer has {built}"


def _parameter_faults(library: Library, network: Any, program: Program) -> Iterator[str]:
    """Bounds and other constants that the parser changed."""
    trt = library.trt
    nodes = {name: node for node in program.nodes for name in node.outputs.values() if node.op in _ACTIVATIONS}
    constants = {constant.name: constant.array for constant in program.constants}
    for index in range(network.num_layers):
        layer = network.get_layer(index)
        # The bindings hand out every layer as an ILayer. Setting the class is their way to cast it.
        if layer.type == trt.LayerType.ACTIVATION and (node := nodes.get(layer.get_output(0).name)):
            layer.__class__ = trt.IActivationLayer
            yield from _activation_faults(program, node, layer)
        elif layer.type == trt.LayerType.CONSTANT and layer.name in constants:
            layer.__class__ = trt.IConstantLayer
            given, built = constants[layer.name].ravel(), layer.weights
            if isinstance(built, np.ndarray) and not np.array_equal(built.ravel(), given, equal_nan=True):
                yield f"{layer.name} is {given[:4].tolist()}, and the parser's constant is {built.ravel()[:4].tolist()}"


def from_onnx(library: Library, programs: Sequence[Program]) -> Network:
    """The programs share an opset. One alone reaches the parser byte for byte, and has its layers read back."""
    alone = len(programs) == 1
    prefixes = [""] if alone else [f"p{index}_" for index in range(len(programs))]
    model = programs[0].onnx if alone else _merged(programs, prefixes)
    definition = library.new_network()
    parser = library.trt.OnnxParser(definition, library.logger)
    if not parser.parse(model):
        raise _parse_failure(parser)
    parts = [
        Part(
            program,
            {value.name: prefix + value.name for value in program.inputs},
            [prefix + value.name for value in program.outputs],
        )
        for program, prefix in zip(programs, prefixes, strict=True)
    ]
    network = Network(definition, parts, (parser, model))
    # With no element in its outputs, no value of a program can be wrong.
    if alone and any(0 not in value.shape for value in programs[0].outputs):
        read_back(library, network)  # a changed dtype comes first, since it also changes the constants
        for fault in _parameter_faults(library, definition, programs[0]):
            raise Miscompiled("value", fault)
    return network
