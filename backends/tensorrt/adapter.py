"""TensorRT 10, TensorRT 11 and TensorRT-RTX, each by layers and through the ONNX parser."""

import contextlib
from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any, ClassVar

import numpy as np

from opconform.adapter import (
    NO_DEVICE,
    Adapter,
    Array,
    BadOption,
    Environment,
    NotRun,
    NvidiaGpu,
    Program,
    Runner,
    Unusable,
    Value,
)

from .device import Stream
from .execution import Engine
from .layers import from_layers
from .library import Library, installed_module
from .network import Network, Route, build, read_back

_ENGINES_KEPT = 4
_PROBE = Program(
    0,
    inputs=(Value("x", "float32", (1,)),),
    constants=(),
    nodes=(),
    outputs=(Value("y", "float32", (1,)),),
    source="def model(x): return [net.activation(x, trt.ActivationType.RELU)]",
)


def _identity(program: Program) -> Hashable:
    """Equal for programs that make the same network."""
    constants = tuple(
        (constant.name, str(constant.array.dtype), constant.array.shape, constant.array.tobytes())
        for constant in program.constants
    )
    return program.onnx, program.source, program.inputs, program.outputs, constants, tuple(program.dimensions.items())


def _not_executed(_: dict[str, Array]) -> Sequence[Array]:
    raise NotRun("the engine was built and not executed, because there is no GPU")


class _TensorRt(Adapter):
    defaults: ClassVar = {**NvidiaGpu.defaults, "pack": 128, "strict_nans": False}
    modules: ClassVar[tuple[str, ...]] = ("tensorrt", "tensorrt_bindings")
    package: ClassVar[str] = "tensorrt"
    builds_without_gpu: ClassVar[bool] = False

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        if options["pack"] < 1:
            raise BadOption("the option 'pack' is how many programs share an engine, so it is at least 1")
        self.pack_size = options["pack"]
        self._packed: dict[Hashable, Runner] = {}
        self._alone: dict[Hashable, Runner] = {}
        module = installed_module(self.modules)
        missing = [] if module else [f"{self.modules[0]} is not installed. To get it: pip install {self.package}"]
        if self.mapping is None and not find_spec("onnx"):
            missing.append("onnx is not installed, and packs are merged with it. To get it: pip install onnx")
        # The driver comes first, because TensorRT may crash the process where that does not work.
        self._gpu: NvidiaGpu | None = None
        try:
            self._gpu = NvidiaGpu(options, missing)
        except Unusable as reason:
            if missing or not self.builds_without_gpu:
                raise
            self._why_no_gpu = str(reason)
        assert module
        self._library = Library(module)
        if options["strict_nans"] and not hasattr(self._library.trt.BuilderFlag, "STRICT_NANS"):
            raise BadOption(f"the option 'strict_nans' needs a newer TensorRT than {self._library.trt.__version__}")
        self._route: Route = from_layers
        if self.mapping is None:
            from .parser import from_onnx

            self._route = from_onnx
        if self._gpu:
            self.max_workers = self._gpu.max_workers
            self._start(self._gpu)

    def _start(self, gpu: NvidiaGpu) -> None:
        """Runs one engine, so that a GPU that TensorRT does not support is not blamed on every case."""
        library = self._library
        try:
            self._stream = Stream(gpu)
            self._runtime = library.trt.Runtime(library.logger)
            (runner,) = self._runners(from_layers(library, [_PROBE]))
            runner({"x": np.zeros(1, np.float32)})
        except Exception as error:
            raise Unusable(f"it cannot run one layer on {gpu.name}: {error} {library.take_errors()}".strip()) from None

    def environment(self) -> Environment:
        runtime, version = self.modules[0].replace("_", "-"), self._library.trt.__version__
        details = {"route": "layers" if self.mapping else "ONNX parser", "tf32": "off"}
        if self._gpu is None:
            return Environment(runtime, version, NO_DEVICE, {**details, NO_DEVICE: self._why_no_gpu})
        return Environment(runtime, version, self._gpu.name, {**details, **self._gpu.details})

    def healthy(self) -> bool:
        return self._gpu is None or self._gpu.healthy()

    def pack(self, programs: Sequence[Program]) -> None:
        self._packed = {}
        if len(programs) == 1:
            return  # a failure is being confirmed, in an engine of its own
        groups: dict[int, list[Program]] = {}
        for program in {_identity(program): program for program in programs}.values():
            with contextlib.suppress(Exception):  # `compile` will meet it again, and report it
                self._network([program])
                groups.setdefault(0 if self.mapping else program.opset, []).append(program)
        for group in groups.values():
            self._build_together(group)

    def compile(self, program: Program) -> Runner:
        return NvidiaGpu.within_memory(self._runner, program)

    def _runner(self, program: Program) -> Runner:
        key = _identity(program)
        runner = self._packed.get(key) or self._alone.get(key)
        if runner is None:
            if len(self._alone) >= _ENGINES_KEPT:
                del self._alone[next(iter(self._alone))]
            (runner,) = self._runners(self._network([program]))
            self._alone[key] = runner
        return runner

    def _build_together(self, programs: Sequence[Program]) -> None:
        """Halves a pack that does not build, until the programs to blame are left to `compile`."""
        if len(programs) < 2:
            return
        try:
            self._packed.update(zip(map(_identity, programs), self._runners(self._network(programs)), strict=True))
        except Exception:
            if self.healthy():
                self._build_together(programs[: len(programs) // 2])
                self._build_together(programs[len(programs) // 2 :])

    def _network(self, programs: Sequence[Program]) -> Network:
        network = self._route(self._library, programs)
        read_back(self._library, network)
        return network

    def _runners(self, network: Network) -> list[Runner]:
        # Half is left for the engine's inputs and outputs.
        workspace = self._gpu.memory_limit // 2 if self._gpu else None
        plan = build(self._library, network, workspace, strict_nans=self.options["strict_nans"])
        if self._gpu is None:
            return [_not_executed] * len(network.parts)
        engine = Engine(self._library, self._runtime, self._stream, plan, network.parts)
        return [partial(engine.run, part) for part in network.parts]


class TensorRt(_TensorRt):
    mapping = "mapping.yaml"
    extensions = ("print", "vector-bounds")


class TensorRtOnnx(_TensorRt):
    pass


class _Rtx(_TensorRt):
    modules = ("tensorrt_rtx", "tensorrt_rtx_bindings")
    package = "tensorrt-rtx-cu13-libs tensorrt-rtx-cu13-bindings"
    builds_without_gpu = True


class TensorRtRtx(_Rtx, TensorRt):
    pass


class TensorRtRtxOnnx(_Rtx, TensorRtOnnx):
    pass
