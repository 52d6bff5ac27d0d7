"""JAX, through the calls in mapping.yaml."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import Any, ClassVar

import jax
import numpy as np

from opconform.adapter import (
    Adapter,
    Array,
    Environment,
    Gradient,
    NotRun,
    NvidiaGpu,
    Program,
    Runner,
    Unsupported,
    Unusable,
    Value,
)

NO_SUCH_DTYPE = ("does not accept dtype", "UNIMPLEMENTED", "is not supported by dot_general")
# XLA files these under UNIMPLEMENTED too, but they tell of the installation and not of an op.
_BAD_TOOLCHAIN = re.compile(r"ptxas\S* (is )?too old|[Ll]ibdevice not found")
_KEPT_FUNCTIONS, _KEPT_CONSTANT_BYTES = 64, 2**16
_PROBE = Program(
    0,
    inputs=(Value("x", "float32", (2,)),),
    constants=(),
    nodes=(),
    outputs=(Value("y", "float32", (2,)),),
    source="def model(x): return [jnp.sin(x)]",  # it needs libdevice as well as ptxas
)


def _with_gradient(model: Callable[..., Any], gradient: Gradient) -> Callable[..., Any]:
    def differentiated(**tensors: Any) -> list[Any]:
        upstream = tensors.pop(gradient.upstream)

        def first_output(variable: Any) -> tuple[Any, Any]:
            outputs = model(**{**tensors, gradient.with_respect_to: variable})
            return outputs[0], outputs

        _, pull_back, outputs = jax.vjp(first_output, tensors[gradient.with_respect_to], has_aux=True)
        return [*outputs, *pull_back(upstream)]

    return differentiated


class JaxCpu(Adapter):
    defaults: ClassVar[Mapping[str, bool | int | str]] = {"jit": True}
    mapping = "mapping.yaml"
    extensions = ("gradient", "integers", "vector-bounds", "mixed-dtypes", "print")

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        jax.config.update("jax_enable_x64", True)  # or 64-bit inputs are narrowed on their way in
        self._device = self._open_device()
        self._functions: dict[object, Callable[..., Any]] = {}
        jax.config.update("jax_default_device", self._device)

    def _open_device(self) -> Any:
        jax.config.update("jax_platforms", "cpu")
        return jax.devices("cpu")[0]

    def environment(self) -> Environment:
        return Environment("jax", jax.__version__, self._device.device_kind, {"jaxlib": jax.lib.__version__})

    def compile(self, program: Program) -> Runner:
        model = self._function(program)

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            try:
                outputs = model(**{name: self._put(array) for name, array in inputs.items()})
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

    def _function(self, program: Program) -> Callable[..., Any]:
        """Versions of an op often map to one program. JAX compiles it once if it is given the same function again."""
        constants = [(one.name, one.array.dtype, one.array.shape, one.array.tobytes()) for one in program.constants]
        key = (program.source, program.gradient, *constants)
        if (model := self._functions.pop(key, None)) is None:
            model = program.function({"jax": jax, "jnp": jax.numpy}, self._put)
            model = _with_gradient(model, program.gradient) if program.gradient else model
            model = jax.jit(model) if self.options["jit"] else model
        if sum(one.array.nbytes for one in program.constants) <= _KEPT_CONSTANT_BYTES:
            self._functions[key] = model
        if len(self._functions) > _KEPT_FUNCTIONS:
            del self._functions[next(iter(self._functions))]
        return model

    def _put(self, array: Array) -> Any:
        return jax.device_put(array, self._device)


class JaxCuda(JaxCpu):
    defaults: ClassVar = {**JaxCpu.defaults, **NvidiaGpu.defaults}

    def __init__(self, options: Mapping[str, Any]) -> None:
        """Runs one op, so that a compiler that is too old for the GPU is not blamed on every case."""
        super().__init__(options)
        jax.config.update("jax_default_matmul_precision", "highest")  # by default, float32 products use TF32
        try:
            self.compile(_PROBE)({"x": np.zeros(2, np.float32)})
        except Exception as error:
            raise Unusable(f"JAX cannot run a float32 sine on {self._gpu.name}: {error}") from None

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
