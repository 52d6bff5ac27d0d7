"""A strict stand-in for TensorRT's runtime. It interprets the network that the real builder was given.

It is no adapter, so it cannot be chosen as a backend. Like the real one, it returns False for a bad call.
"""

import math
from functools import partial
from types import SimpleNamespace

import numpy as np
from onnx import helper
from onnx.reference import ReferenceEvaluator

from opconform.adapter import numpy_dtype

_DTYPES = {"FLOAT": "float32", "HALF": "float16", "BF16": "bfloat16"}


def _dtype(data_type):
    return numpy_dtype(_DTYPES.get(data_type.name, data_type.name.lower()))


def _activation(kind, alpha, beta):
    def compute(x):
        wide = x.astype(np.float64) if x.dtype.kind != "i" else x
        if kind == "CLIP":
            return np.minimum(np.maximum(wide, alpha), beta)
        return np.where(wide > (alpha if kind == "THRESHOLDED_RELU" else 0), wide, 0)

    return compute


def _shuffle(layer):
    first, second = ([order[axis] for axis in range(8)] for order in (layer.first_transpose, layer.second_transpose))
    sizes = (0,) * len(layer.get_input(0).shape) if layer.reshape_dims is None else tuple(layer.reshape_dims)

    def compute(x):
        x = x.transpose(first[: x.ndim])
        x = x.reshape([size or x.shape[axis] for axis, size in enumerate(sizes)])
        return x.transpose(second[: x.ndim])

    return compute


def _axes(mask):
    return tuple(axis for axis in range(8) if mask >> axis & 1)


def _softmax(x, axes):
    powers = np.exp(x.astype(np.float64) - x.max(axes, keepdims=True))
    return powers / powers.sum(axes, keepdims=True)


def _normalization(x, scale, bias, axes, epsilon):
    x = x.astype(np.float64)
    return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + epsilon) * scale + bias


def _convolution(layer):
    """ONNX's own Conv, given what the layer holds."""
    attributes = {"strides": list(layer.stride_nd), "dilations": list(layer.dilation_nd), "group": layer.num_groups}
    if layer.padding_mode.name.startswith("SAME"):
        attributes["auto_pad"] = layer.padding_mode.name
    else:
        attributes["pads"] = [*layer.pre_padding, *layer.post_padding]
    evaluator = ReferenceEvaluator(helper.make_node("Conv", ["x", "W", "B"], ["y"], **attributes))
    kernel_shape = (layer.num_output_maps, -1, *layer.kernel_size_nd)
    own_kernel, own_bias = np.array(layer.kernel), np.array(layer.bias)

    def compute(x, kernel=None, bias=None):
        kernel = own_kernel.reshape(kernel_shape) if kernel is None else kernel
        bias = (own_bias if own_bias.size else np.zeros(len(kernel))) if bias is None else bias
        return evaluator.run(None, {"x": np.float64(x), "W": np.float64(kernel), "B": np.float64(bias)})[0]

    return compute


def _function(trt, layer):
    kind = layer.type.name
    if kind == "ACTIVATION":
        layer.__class__ = trt.IActivationLayer
        return _activation(layer.type.name, layer.alpha, layer.beta)
    if kind == "ELEMENTWISE":
        layer.__class__ = trt.IElementWiseLayer
        return {"MAX": np.maximum, "MIN": np.minimum}[layer.op.name]
    if kind == "CONSTANT":
        layer.__class__ = trt.IConstantLayer
        constant = np.array(layer.weights).reshape(tuple(layer.shape))
        return lambda: constant
    if kind == "SHUFFLE":
        layer.__class__ = trt.IShuffleLayer
        return _shuffle(layer)
    if kind == "REDUCE":
        layer.__class__ = trt.IReduceLayer
        return partial({"MAX": np.max, "SUM": np.sum}[layer.op.name], axis=_axes(layer.axes), keepdims=layer.keep_dims)
    if kind == "SOFTMAX":
        layer.__class__ = trt.ISoftMaxLayer
        return partial(_softmax, axes=_axes(layer.axes))
    if kind == "TOPK":
        layer.__class__ = trt.ITopKLayer
        return partial({"MAX": np.argmax, "MIN": np.argmin}[layer.op.name], axis=_axes(layer.axes)[0], keepdims=True)
    if kind == "CONVOLUTION":
        layer.__class__ = trt.IConvolutionLayer
        return _convolution(layer)
    if kind == "MATRIX_MULTIPLY":
        layer.__class__ = trt.IMatrixMultiplyLayer
        left, right = ("k" if op.name == "VECTOR" else axes for op, axes in [(layer.op0, "ik"), (layer.op1, "kj")])
        return partial(np.einsum, f"...{left},...{right}->...{(left + right).replace('k', '')}", dtype=np.float64)
    if kind == "NORMALIZATION":
        layer.__class__ = trt.INormalizationLayer
        return partial(_normalization, axes=_axes(layer.axes), epsilon=layer.epsilon)
    if kind == "GATHER":
        layer.__class__ = trt.IGatherLayer
        return partial(np.take, axis=layer.axis)
    return {"IDENTITY": np.asarray, "CAST": np.asarray}[kind]


class Engine:
    def __init__(self, trt, network, profile, stand_in):
        self.trt, self.stand_in = trt, stand_in
        inputs = [network.get_input(index) for index in range(network.num_inputs)]
        outputs = [network.get_output(index) for index in range(network.num_outputs)]
        self.inputs, self.outputs = [each.name for each in inputs], [each.name for each in outputs]
        self.num_io_tensors = len(inputs) + len(outputs)
        self.shapes = {each.name: tuple(each.shape) for each in inputs + outputs}
        self.types = {each.name: each.dtype for each in inputs}
        self.ranges = {name: profile.get_shape(name) for name in self.inputs if -1 in self.shapes[name]}
        self.steps, self.debug = [], []
        for layer in network:
            output = layer.get_output(layer.num_outputs - 1)  # of TopK, the index
            operands = [getattr(layer.get_input(index), "name", None) for index in range(layer.num_inputs)]
            self.steps.append((output.name, _function(trt, layer), operands))
            self.types[output.name] = output.dtype
            if network.is_debug_tensor(output):
                self.debug.append(output.name)

    def get_tensor_name(self, index):
        return [*self.inputs, *self.outputs][index]

    def get_tensor_shape(self, name):
        return self.shapes[name]

    def get_tensor_dtype(self, name):
        return self.types[name]

    def get_tensor_location(self, name):
        return self.trt.TensorLocation.DEVICE

    def create_runtime_config(self):
        lazy = self.trt.DynamicShapesKernelSpecializationStrategy.LAZY
        config = SimpleNamespace(dynamic_shapes_kernel_specialization_strategy=lazy)
        return None if self.stand_in.failing == "create_runtime_config" else config

    def create_execution_context(self, config=None):
        self.strategy = config.dynamic_shapes_kernel_specialization_strategy.name if config else "LAZY"
        return None if self.stand_in.failing == "create_execution_context" else Context(self)

    def evaluate(self, values):
        with np.errstate(all="ignore"):
            for name, function, operands in self.steps:
                values[name] = np.asarray(function(*map(values.get, operands))).astype(_dtype(self.types[name]))
        return values


class Context:
    def __init__(self, engine):
        self.engine, self.driver = engine, engine.stand_in.driver
        self.given = {name: engine.shapes[name] for name in engine.inputs if name not in engine.ranges}
        self.addresses, self.listener, self._inferred = {}, None, None
        self.debugging = dict.fromkeys(engine.debug, False)

    def _accepts(self, call, condition):
        return bool(condition) and self.engine.stand_in.failing != call

    def set_input_shape(self, name, shape):
        least, _, most = self.engine.ranges.get(name, [self.engine.shapes[name]] * 3)
        fits = all(low <= size <= high for low, size, high in zip(least, shape, most, strict=True))
        if accepted := self._accepts("set_input_shape", fits):
            self.given[name], self._inferred = tuple(shape), None
        return accepted

    def get_tensor_shape(self, name):
        if -1 not in self.engine.shapes[name] or len(self.given) < len(self.engine.inputs):
            return self.given.get(name, self.engine.shapes[name])
        if self._inferred is None:
            zeros = {each: np.zeros(shape, _dtype(self.engine.types[each])) for each, shape in self.given.items()}
            self._inferred = self.engine.evaluate(zeros)
        return self._inferred[name].shape

    def set_tensor_address(self, name, address):
        if accepted := self._accepts("set_tensor_address", address and address % 256 == 0):
            self.addresses[name] = address
        return accepted

    def set_debug_listener(self, listener):
        self.listener = listener
        return self._accepts("set_debug_listener", isinstance(listener, self.engine.trt.IDebugListener))

    def set_tensor_debug_state(self, name, flag):
        if accepted := self._accepts("set_tensor_debug_state", name in self.debugging):
            self.debugging[name] = flag
        return accepted

    def execute_async_v3(self, stream):
        complete = len(self.given) == len(self.engine.inputs) and len(self.addresses) == self.engine.num_io_tensors
        if accepted := self._accepts("execute_async_v3", complete and stream):
            tensors = {name: self._tensor(name) for name in self.addresses}
            if any(self.debugging.values()):  # TensorRT calls a listener from within the launch
                self.driver.cuStreamSynchronize(stream)
                self._tell_listener(self._compute(tensors), stream)
            else:
                self.driver.enqueue(stream, lambda: self._compute(tensors))
        return accepted

    def _tensor(self, name):
        shape, dtype = self.get_tensor_shape(name), _dtype(self.engine.types[name])
        return self.driver.bytes_at(self.addresses[name], math.prod(shape) * dtype.itemsize).view(dtype).reshape(shape)

    def _compute(self, tensors):
        values = self.engine.evaluate({name: tensors[name] for name in self.engine.inputs})
        self.engine.stand_in.kernel(self.engine, tensors, values)
        return values

    def _tell_listener(self, values, stream):
        for name in filter(self.debugging.get, self.engine.debug):
            data = np.frombuffer(values[name].tobytes(), np.uint8)
            address = self.driver.allocate(max(data.size, 1))
            self.driver.memory[address][: data.size] = data
            device = self.engine.trt.TensorLocation.DEVICE
            self.listener.process_debug_tensor(
                address, device, self.engine.types[name], values[name].shape, name, stream
            )
            self.driver.memory.pop(address).fill(0xDD)  # it is valid only during the call


def write_outputs(engine, tensors, values):
    for name in engine.outputs:
        tensors[name][...] = values[name]


class StandIn:
    """`failing` names a call that fails, `kernel` is what a launch does, and `unbuildable` refuses a network."""

    def __init__(self, monkeypatch, trt, driver):
        self.driver, self.failing, self.kernel, self.unbuildable = driver, None, write_outputs, lambda engine: False
        self.built = []
        stand_in, real_builder = self, trt.Builder

        class Builder:
            def __init__(self, logger):
                self._real, self._profile = real_builder(logger), None

            def __getattr__(self, name):
                return getattr(self._real, name)

            def create_optimization_profile(self):
                self._profile = self._real.create_optimization_profile()
                return self._profile

            def build_serialized_network(self, network, config):
                config.num_compute_capabilities = 0  # there is no current GPU to build for
                if self._real.build_serialized_network(network, config) is None:
                    return None
                stand_in.built.append(engine := Engine(trt, network, self._profile, stand_in))
                engine.tf32 = config.get_flag(trt.BuilderFlag.TF32)
                return None if stand_in.unbuildable(engine) else engine

        class Runtime:
            def __init__(self, logger):
                pass

            def deserialize_cuda_engine(self, plan):
                return None if stand_in.failing == "deserialize_cuda_engine" else plan

        monkeypatch.setattr(trt, "Builder", Builder)
        monkeypatch.setattr(trt, "Runtime", Runtime)
