"""The route that builds layers directly. `Layers` is `net` in the mappings."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from opconform.adapter import Array, Miscompiled, NotAttempted, Program, Unsupported, dtype_name, numpy_dtype

from .library import Library, failure, without_noise
from .network import Network, Part
from .numbers import elements, same_in, scalar

Sizes = Sequence[int] | None
_FLOAT32 = np.finfo(np.float32)


class Layers:
    """Each method adds a layer and returns its output. An operand is a tensor, a constant array or a number."""

    def __init__(self, library: Library, network: Any, prefix: str) -> None:
        self._library, self._network, self._prefix = library, network, prefix
        self.borrowed: list[Array] = []
        self.debug_names: list[str] = []

    def add(
        self, kind: str, *arguments: Any, inputs: Mapping[int, Any] | None = None, both: bool = False, **settings: Any
    ) -> Any:
        """Calls `add_KIND`, and sets the layer's further inputs and its attributes. Arrays become constants."""
        layer = self._added(getattr(self._network, f"add_{kind}")(*map(self._argument, arguments)))
        for place, operand in (inputs or {}).items():
            if operand is not None:
                layer.set_input(place, self._operand(operand))
        for name, value in settings.items():
            if value is not None:
                setattr(layer, name, self._argument(value))
        return (self._output(layer), self._output(layer, 1)) if both else self._output(layer)

    def constant(self, value: Any, dtype: str) -> Any:
        """Python numbers as an array. A tensor, an array and None stay as they are."""
        if isinstance(value, (int, float)):
            return scalar(value, dtype)
        return np.array(value, dtype) if isinstance(value, (list, tuple)) else value

    def sizes(self, x: Any) -> tuple[int, ...]:
        sizes = x.shape if isinstance(x, np.ndarray) else self._library.shape_of(x)
        if -1 in sizes:
            raise NotAttempted("the mapping works out this layer's sizes when it is built, and one is not yet known")
        return tuple(sizes)

    def slice(self, x: Any, spans: Mapping[int, range], mode: Any = None, fill: Any = None) -> Any:
        """Takes these places along some axes, and all along the others. `mode` says what lies outside x."""
        named = {axis % self.rank(x): span for axis, span in spans.items()}
        every = [named.get(axis, range(size)) for axis, size in enumerate(self.sizes(x))]
        starts = tuple(span.start if span else 0 for span in every)
        steps = tuple(span.step if len(span) > 1 else 1 for span in every)
        return self.add("slice", x, starts, tuple(map(len, every)), steps, inputs={4: fill}, mode=mode)

    def per_channel(self, vector: Any, x: Any) -> Any:
        """The vector along the second axis, in a tensor of x's rank."""
        return self.add("shuffle", vector, reshape_dims=(1, -1, *(1,) * (self.rank(x) - 2)))

    def einsum(self, operands: list[Any], equation: str) -> Any:
        equation = equation.replace(" ", "")
        terms = equation.partition("->")[0].split(",")
        if "." in equation or equation != equation.lower() or any(len(set(term)) < len(term) for term in terms):
            raise NotAttempted("the einsum layer takes lower-case labels, and no ellipsis or diagonal")
        return self.add("einsum", operands, equation)

    def quantize(self, x: Any, scale: Array, zero_point: Array | None, axis: int, dtype: str) -> Any:
        """Into int8, or from it into another dtype."""
        if (zero_point is not None and zero_point.any()) or not all(0 < each < np.inf for each in elements(scale)):
            raise NotAttempted("TensorRT quantises with a positive scale, and with a zero point of 0")
        add = self._network.add_quantize if dtype == "int8" else self._network.add_dequantize
        factor = self._tensor(scale if scale.size > 1 else scale.reshape(()))
        layer = self._added(add(self._tensor(x), factor, self._library.data_type(dtype)))
        if scale.size > 1:
            layer.axis = axis % self.rank(x)
        return self._output(layer)

    def pooling(
        self, x: Any, kind: Any, window: Sequence[int], strides: Sizes, pads: Sizes, mode: str, **settings: Any
    ) -> Any:
        """`mode` names a PaddingMode. The layer slides along two or three axes, so a signal becomes a row."""
        axes = len(window)
        strides, pads = strides or (1,) * axes, pads or (0,) * 2 * axes
        if axes == 1:
            sliding = (1, *window), (1, *strides), (0, pads[0], 0, pads[1])
            return self._without_axis(self.pooling(self._with_axis(x, 2), kind, *sliding, mode, **settings), 2)
        padding_mode = getattr(self._library.trt.PaddingMode, mode)
        return self.add(
            "pooling_nd",
            x,
            kind,
            window,
            stride_nd=strides,
            pre_padding=pads[:axes],
            post_padding=pads[axes:],
            padding_mode=padding_mode,
            **settings,
        )

    def activation(self, x: Any, kind: Any, alpha: float | None = None, beta: float | None = None) -> Any:
        layer = self._added(self._network.add_activation(self._operand(x), kind))
        output = self._output(layer)
        for name, wanted in (("alpha", alpha), ("beta", beta)):
            if wanted is None:
                continue
            setattr(layer, name, wanted)
            # TensorRT refuses a value by logging an error. The layer then keeps its default, and would build.
            refusal = self._library.take_errors()
            kept = getattr(layer, name)
            may_be_ignored = kind.name == "CLIP" and np.isnan(wanted)
            if may_be_ignored or same_in(self._dtype(output), kept, float(np.float32(wanted))):
                continue
            if refusal:
                raise Unsupported(f"the {kind.name} layer refused {name} = {wanted}: {without_noise(refusal)}")
            raise Miscompiled("value", f"the {kind.name} layer was given {name} = {wanted}, and has {kept}")
        return output

    def clip(self, x: Any, low: float | None, high: float | None) -> Any:
        low, high = float(_FLOAT32.min) if low is None else low, float(_FLOAT32.max) if high is None else high
        return self.activation(x, self._library.trt.ActivationType.CLIP, low, high)

    def unary(self, x: Any, operation: Any) -> Any:
        return self._output(self._network.add_unary(self._operand(x), operation))

    def elementwise(self, a: Any, b: Any, operation: Any) -> Any:
        return self._output(self._network.add_elementwise(*self._broadcast(a, b), operation))

    def fold(self, operands: Iterable[Any], operation: Any) -> Any:
        """Elementwise layers from left to right, over the operands that are not None."""
        result, *rest = (operand for operand in operands if operand is not None)
        for operand in rest:
            result = self.elementwise(result, operand, operation)
        return result if rest else self.identity(result)

    def parametric_relu(self, x: Any, slope: Any) -> Any:
        return self._output(self._network.add_parametric_relu(*self._broadcast(x, slope)))

    def select(self, condition: Any, then: Any, otherwise: Any) -> Any:
        return self._output(self._network.add_select(*self._broadcast(condition, then, otherwise)))

    def cast(self, x: Any, dtype: str) -> Any:
        data_type = self._library.data_type(self._not_quantised(dtype))
        return self._output(self._network.add_cast(self._operand(x), data_type))

    def reduce(self, x: Any, operation: Any, axes: Any = None, keepdims: int = 1) -> Any:
        """No axes means all of them. The layer needs an axis, so a scalar is given one."""
        if self.rank(x) == 0:
            return self.reduce(self.with_rank(x, 1), operation, keepdims=0)
        x = self._operand(x)
        return self._output(self._network.add_reduce(x, operation, self._mask(x, axes), bool(keepdims)))

    def top_index(self, x: Any, operation: Any, axis: int, keepdims: int = 1) -> Any:
        """The int32 index output of a TopK layer with k = 1. The layer needs two axes, so a vector becomes a row."""
        if self.rank(x) == 1:
            return self._without_axis(self.top_index(self.with_rank(x, 2), operation, 1, keepdims), 0)
        x = self._operand(x)
        index = self._output(self._network.add_topk(x, operation, 1, self._mask(x, axis)), 1)
        return index if keepdims else self._without_axis(index, axis % self.rank(x))

    def softmax(self, x: Any, axis: int) -> Any:
        """The layer needs two axes, so a vector becomes a row."""
        if self.rank(x) == 1:
            return self._without_axis(self.softmax(self.with_rank(x, 2), 1), 0)
        x = self._operand(x)
        layer = self._added(self._network.add_softmax(x))
        layer.axes = self._mask(x, axis)
        return self._output(layer)

    def convolution(
        self,
        x: Any,
        kernel: Any,
        bias: Any = None,
        strides: Sizes = None,
        dilations: Sizes = None,
        pads: Sizes = None,
        auto_pad: str = "NOTSET",
        group: int = 1,
        transposed: bool = False,
    ) -> Any:
        """The layer slides along two or three axes, so a signal becomes an image of one row."""
        axes = self.rank(x) - 2
        strides, dilations, pads = strides or (1,) * axes, dilations or (1,) * axes, pads or (0,) * 2 * axes
        if axes == 1:
            image, kernel = self._with_axis(x, 2), self._with_axis(kernel, 2)
            sliding = (1, *strides), (1, *dilations), (0, pads[0], 0, pads[1])
            return self._without_axis(self.convolution(image, kernel, bias, *sliding, auto_pad, group, transposed), 2)
        if axes > 3:
            raise NotAttempted("the convolution layer slides along at most three axes")
        trt, (first, second, *window) = self._library.trt, kernel.shape
        add = self._network.add_deconvolution_nd if transposed else self._network.add_convolution_nd
        filters = second * group if transposed else first
        weights = [self._weights(part) if isinstance(part, np.ndarray) else trt.Weights() for part in (kernel, bias)]
        layer = self._added(add(self._operand(x), filters, window, *weights))
        for place, part in enumerate((kernel, bias), start=1):
            if isinstance(part, trt.ITensor):
                layer.set_input(place, part)
        layer.stride_nd, layer.dilation_nd, layer.num_groups = strides, dilations, group
        layer.pre_padding, layer.post_padding = pads[:axes], pads[axes:]
        if auto_pad.startswith("SAME"):
            layer.padding_mode = trt.PaddingMode.SAME_UPPER if auto_pad == "SAME_UPPER" else trt.PaddingMode.SAME_LOWER
        return self._output(layer)

    def matrix_multiply(self, a: Any, b: Any) -> Any:
        """The layer needs as many batch axes on both sides, and is told which operand is a vector."""
        operation, batch_axes = self._library.trt.MatrixOperation, max(self.rank(a), self.rank(b), 2) - 2
        arguments = []
        for x in (a, b):
            own_axes = min(self.rank(x), 2)
            arguments += [
                self.with_rank(x, batch_axes + own_axes),
                operation.NONE if own_axes == 2 else operation.VECTOR,
            ]
        return self._output(self._network.add_matrix_multiply(*arguments))

    def normalization(self, x: Any, scale: Any, bias: Any, axis: int, epsilon: float) -> Any:
        """Over the axes from `axis` on. The layer needs a bias, so an absent one is zeros."""
        if bias is None:
            if -1 in tuple(scale.shape):
                raise NotAttempted("the normalization layer needs a bias, and the scale's shape is not yet known")
            bias = np.zeros(tuple(scale.shape), numpy_dtype(self._dtype(scale)))
        x, scale, bias = self._broadcast(x, scale, bias)
        if tuple(scale.shape) != tuple(bias.shape):
            raise NotAttempted("the normalization layer needs a scale and a bias of one shape")
        mask = self._mask(x, list(range(self.rank(x)))[axis:])
        layer = self._added(self._network.add_normalization(x, scale, bias, mask))
        layer.epsilon = epsilon
        return self._output(layer)

    def transpose(self, x: Any, order: Sizes) -> Any:
        """No order reverses the axes."""
        layer = self._added(self._network.add_shuffle(self._operand(x)))
        layer.first_transpose = tuple(order or reversed(range(self.rank(x))))
        return self._output(layer)

    def gather(self, x: Any, indices: Any, axis: int) -> Any:
        return self._output(self._network.add_gather(self._operand(x), self._tensor(indices), axis % self.rank(x)))

    def identity(self, x: Any) -> Any:
        return self._output(self._network.add_identity(self._tensor(x)))

    def debug(self, tensor: Any, message: str | None) -> Any:
        """Marks a debug tensor. Its name is the only text that TensorRT hands to a listener."""
        tensor.name = f"{self._prefix}debug{len(self.debug_names)} {message or ''}".strip()
        self._library.require(self._network.mark_debug(tensor), "mark_debug")
        self.debug_names.append(tensor.name)
        return tensor

    def rank(self, x: Any) -> int:
        return x.ndim if isinstance(x, np.ndarray) else len(self._library.shape_of(x))

    def _added(self, layer: Any) -> Any:
        if layer is None:
            raise failure(self._library.take_errors() or "TensorRT did not add a layer, and logged nothing")
        return layer

    def _output(self, layer: Any, index: int = 0) -> Any:
        tensor = self._added(layer).get_output(index)
        self._library.shape_of(tensor)
        if logged := self._library.take_errors():  # setters return nothing, and only log
            raise failure(logged)
        return tensor

    def _weights(self, array: Array) -> Any:
        """By pointer, because the bindings refuse a bfloat16 array."""
        self.borrowed.append(array := array.copy())
        data_type = self._library.data_type(dtype_name(array))
        return self._library.trt.Weights(data_type, array.ctypes.data if array.size else 0, array.size)

    def _tensor(self, x: Any) -> Any:
        return self._output(self._network.add_constant(x.shape, self._weights(x))) if isinstance(x, np.ndarray) else x

    def _dtype(self, x: Any) -> str:
        return dtype_name(x) if isinstance(x, np.ndarray) else self._library.dtype_of(x.dtype)

    @staticmethod
    def _not_quantised(dtype: str) -> str:
        if dtype == "int8":
            raise NotAttempted("TensorRT's int8 stands for a quantised float, so its layers have no int8 arithmetic")
        return dtype

    def _operand(self, x: Any) -> Any:
        self._not_quantised(self._dtype(x))
        return self._tensor(x)

    def _argument(self, x: Any) -> Any:
        """A list holds operands, and sizes come in a tuple."""
        if isinstance(x, list):
            return [self._argument(each) for each in x]
        return self._operand(x) if isinstance(x, (np.ndarray, self._library.trt.ITensor)) else x

    def _broadcast(self, *operands: Any) -> list[Any]:
        """Tensors of one rank, as layers need. A number takes the dtype of the last operand that has one."""
        dtype = self._dtype([operand for operand in operands if not isinstance(operand, (int, float))][-1])
        typed = [scalar(operand, dtype) if isinstance(operand, (int, float)) else operand for operand in operands]
        rank = max(map(self.rank, typed))
        return [self.with_rank(operand, rank) for operand in typed]

    def with_rank(self, x: Any, rank: int) -> Any:
        own = self.rank(x)
        if isinstance(x, np.ndarray):
            return self._operand(x.reshape((1,) * (rank - own) + x.shape))
        x = self._operand(x)
        if own == rank:
            return x
        # A 0 copies the size at its place, which also serves dynamic and empty axes. The new axes then go first.
        layer = self._added(self._network.add_shuffle(x))
        layer.reshape_dims = (0,) * own + (1,) * (rank - own)
        layer.second_transpose = (*range(own, rank), *range(own))
        return self._output(layer)

    def _with_axis(self, x: Any, axis: int) -> Any:
        if isinstance(x, np.ndarray):
            return np.expand_dims(x, axis)
        rank = self.rank(x)
        layer = self._added(self._network.add_shuffle(self._operand(x)))
        layer.reshape_dims = (0,) * rank + (1,)
        layer.second_transpose = (*range(axis), rank, *range(axis, rank))
        return self._output(layer)

    def _without_axis(self, x: Any, axis: int) -> Any:
        """Drops an axis of size 1. A shuffle does it in every release, where the squeeze layer needs 10.7."""
        kept = [other for other in range(self.rank(x)) if other != axis]
        layer = self._added(self._network.add_shuffle(x))
        layer.first_transpose = (*kept, axis)
        layer.reshape_dims = (0,) * len(kept)
        return self._output(layer)

    def _mask(self, x: Any, axes: Any) -> int:
        if not (axes is None or isinstance(axes, (int, list, tuple, np.ndarray))):
            raise NotAttempted("TensorRT's layers need their axes when they are built")
        rank = self.rank(x)
        chosen = [] if axes is None else np.ravel(axes).tolist()
        return sum({1 << axis % rank for axis in chosen or range(rank)})


def _add_program(library: Library, network: Any, net: Layers, program: Program, prefix: str) -> Part:
    # Before the mapping runs, since a release that lacks a layer lacks the names of its settings too.
    for kind in re.findall(r"net\.add\('(\w+)'", program.source):
        if not hasattr(network, f"add_{kind}"):
            raise Unsupported(f"this release of TensorRT has no add_{kind}")
    inputs = {}
    for value in program.inputs:
        shape = [-1 if isinstance(size, str) else size for size in value.shape]
        tensor = network.add_input(prefix + value.name, library.data_type(value.dtype), shape)
        inputs[value.name] = library.require(tensor, "add_input")
    model = program.function({"trt": library.trt, "net": net}, lambda array: array)
    outputs = []
    for value, tensor in zip(program.outputs, model(**inputs), strict=True):
        if isinstance(tensor, np.ndarray) or tensor.is_network_input or tensor.is_network_output:
            tensor = net.identity(tensor)  # a tensor can be only one end of a network
        if tensor.name not in net.debug_names:
            tensor.name = prefix + value.name
        network.mark_output(tensor)
        outputs.append(tensor.name)
    return Part(program, {name: tensor.name for name, tensor in inputs.items()}, outputs, net.debug_names)


def from_layers(library: Library, programs: Sequence[Program]) -> Network:
    network, parts, owners = library.new_network(), [], []
    for index, program in enumerate(programs):
        owners.append(net := Layers(library, network, f"p{index}_"))
        parts.append(_add_program(library, network, net, program, f"p{index}_"))
    if logged := library.take_errors():
        raise failure(logged)
    return Network(network, parts, owners)
