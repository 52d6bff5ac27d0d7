"""JAX, through the calls in mapping.yaml."""

import os
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from typing import Any, ClassVar

import jax
import numpy as np

from opconform.adapter import (
    Adapter,
    Array,
    BadOption,
    Environment,
    NotRun,
    NvidiaGpu,
    Program,
    Runner,
    Unsupported,
    Unusable,
    Value,
)

from .functions import Model, Recent, identity, model_of
from .packs import Packer, Signature, signature_of

NO_SUCH_DTYPE = ("does not accept dtype", "UNIMPLEMENTED", "is not supported by dot_general")
# XLA files these under UNIMPLEMENTED too, but they tell of the installation and not of an op.
_BAD_TOOLCHAIN = re.compile(r"ptxas\S* (is )?too old|[Ll]ibdevice not found")
_KEPT_FUNCTIONS, _KEPT_CONSTANT_BYTES = 64, 2**16
# Those whose machine code was compared in packs and alone, by test_packs.py. Any other compiles each case by itself.
_RELEASES_THAT_PACK = {(0, 10)}
_PROBE = Program(
    0,
    inputs=(Value("x", "float32", (2,)),),
    constants=(),
    nodes=(),
    outputs=(Value("y", "float32", (2,)),),
    source="def model(x): return [jnp.sin(x)]",  # it needs libdevice as well as ptxas
)


def _place(program: Program) -> Hashable:
    """Programs that agree in this have one place in a pack."""
    return identity(program), program.inputs, *program.dimensions.items()


class JaxCpu(Adapter):
    defaults: ClassVar[Mapping[str, bool | int | str]] = {"jit": True, "pack": 64}
    mapping = "mapping.yaml"
    extensions = ("gradient", "integers", "vector-bounds", "mixed-dtypes", "print")

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        jax.config.update("jax_enable_x64", True)  # or 64-bit inputs are narrowed on their way in
        self._device = self._open_device()
        jax.config.update("jax_default_device", self._device)
        self.pack_size = self._pack_size()
        self._functions = Recent[Model](_KEPT_FUNCTIONS)
        self._packer = Packer(self._put)
        self._packed: dict[Hashable, dict[Signature, Runner]] = {}

    def _pack_size(self) -> int:
        size: int = self.options["pack"]
        if size < 1:
            raise BadOption("the option 'pack' is how many programs may be compiled together, so it is at least 1")
        return size if self.options["jit"] and jax.__version_info__[:2] in _RELEASES_THAT_PACK else 1

    def _open_device(self) -> Any:
        jax.config.update("jax_platforms", "cpu")
        return jax.devices("cpu")[0]

    def environment(self) -> Environment:
        return Environment("jax", jax.__version__, self._device.device_kind, {"jaxlib": jax.lib.__version__})

    def pack(self, programs: Sequence[Program]) -> None:
        self._packed = {}
        if len(programs) > 1:
            for program, runners in zip(programs, self._packer.pack(programs), strict=True):
                self._packed[_place(program)] = runners

    def is_packed(self, program: Program) -> bool:
        return bool(self._packed.get(_place(program)))

    def compile(self, program: Program) -> Runner:
        packed = self._packed.get(_place(program), {})
        alone = cache(lambda: self._alone(program))

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            runner = packed.get(signature_of(inputs)) or alone()
            return [np.asarray(output) for output in runner(inputs)]

        return run if packed else alone()

    def _alone(self, program: Program) -> Runner:
        function_for = self._functions_of(program)

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            try:
                function = function_for(signature_of(inputs))
                outputs = function(**{name: self._put(array) for name, array in inputs.items()})
            except Exception as error:
                if _BAD_TOOLCHAIN.search(str(error)):
                    raise NotRun(f"XLA's CUDA tools cannot compile for this GPU: {error}") from error
                if isinstance(error, NotImplementedError) or any(words in str(error) for words in NO_SUCH_DTYPE):
                    raise Unsupported(str(error)) from error
                raise
            arrays = [np.asarray(output) for output in outputs]
            jax.effects_barrier()  # prints may lag behind the outputs
            return arrays

        return run

    def _functions_of(self, program: Program) -> Callable[[Signature], Model]:
        """Versions of an op often map to one program. JAX compiles it once if it is given the same function again.

        A function holds on to 1.5 MB for each signature that it has met, so each signature has its own."""
        model = model_of(program, self._put)
        if not self.options["jit"]:
            return lambda _: model
        own, key = jax.jit(model), identity(program)
        is_small = sum(one.array.nbytes for one in program.constants) <= _KEPT_CONSTANT_BYTES

        def function_for(signature: Signature) -> Model:
            if (kept := self._functions.get((key, signature))) is None and is_small:
                self._functions.add((key, signature), own)
            return kept or own

        return function_for

    def _put(self, array: Array) -> Any:
        return jax.device_put(array, self._device)


class JaxCuda(JaxCpu):
    defaults: ClassVar = {"jit": True, **NvidiaGpu.defaults}

    def __init__(self, options: Mapping[str, Any]) -> None:
        """Runs one op, so that a compiler that is too old for the GPU is not blamed on every case."""
        super().__init__(options)
        jax.config.update("jax_default_matmul_precision", "highest")  # by default, float32 products use TF32
        try:
            self.compile(_PROBE)({"x": np.zeros(2, np.float32)})
        except Exception as error:
            raise Unusable(f"JAX cannot run a float32 sine on {self._gpu.name}: {error}") from None

    def _pack_size(self) -> int:
        return 1  # for a GPU, XLA fuses ops that have nothing to do with each other

    def _open_device(self) -> Any:
        plugin = any(find_spec(f"jax_cuda{major}_plugin") for major in (12, 13))
        missing = [] if plugin else ["JAX's CUDA plugin is not installed. To get it: pip install 'jax[cuda13]'"]
        self._gpu = NvidiaGpu(self.options, missing)
        self.max_workers = self._gpu.max_workers
        # Otherwise the first worker takes three quarters of the GPU's memory.
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        jax.config.update("jax_cuda_visible_devices", str(self._gpu.index))  # or it opens a context on every GPU
        jax.config.update("jax_platforms", "cuda,cpu")  # prints are delivered through the CPU platform
        return jax.devices("cuda")[0]

    def environment(self) -> Environment:
        found = super().environment()
        return replace(found, details={**found.details, **self._gpu.details, "tf32": "off"})

    def compile(self, program: Program) -> Runner:
        return self._gpu.within_memory(super().compile, program)

    def healthy(self) -> bool:
        return self._gpu.healthy()
