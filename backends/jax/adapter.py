"""JAX, through the calls in mapping.yaml."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import jax
import numpy as np

from opconform.adapter import Adapter, Array, BadOption, Environment, Gradient, Program, Runner, Unsupported, Unusable

NO_SUCH_DTYPE = ("does not accept dtype", "UNIMPLEMENTED")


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
        jax.config.update("jax_default_device", self._device)

    def _open_device(self) -> Any:
        jax.config.update("jax_platforms", "cpu")
        return jax.devices("cpu")[0]

    def environment(self) -> Environment:
        return Environment("jax", jax.__version__, self._device.device_kind, {"jaxlib": jax.lib.__version__})

    def compile(self, program: Program) -> Runner:
        model = program.function({"jax": jax, "jnp": jax.numpy}, self._put)
        if program.gradient:
            model = _with_gradient(model, program.gradient)
        if self.options["jit"]:
            model = jax.jit(model)

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            try:
                outputs = model(**{name: self._put(array) for name, array in inputs.items()})
            except Exception as error:
                if isinstance(error, NotImplementedError) or any(words in str(error) for words in NO_SUCH_DTYPE):
                    raise Unsupported(str(error)) from error
                raise
            arrays = [np.asarray(output) for output in outputs]
            jax.effects_barrier()  # prints may lag behind the outputs
            return arrays

        return run

    def _put(self, array: Array) -> Any:
        return jax.device_put(array, self._device)


class JaxCuda(JaxCpu):
    defaults: ClassVar = {**JaxCpu.defaults, "device": 0}
    max_workers = 4

    def _open_device(self) -> Any:
        # Otherwise the first worker takes three quarters of the GPU's memory.
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        jax.config.update("jax_platforms", "cuda,cpu")  # prints are delivered through the CPU platform
        try:
            devices = jax.devices("cuda")
        except RuntimeError as error:
            raise Unusable(
                f"JAX finds no CUDA device. It needs an NVIDIA GPU and pip install 'jax[cuda13]'\n{error}"
            ) from None
        if not 0 <= self.options["device"] < len(devices):
            raise BadOption(f"the option 'device' takes 0 to {len(devices) - 1} here, not {self.options['device']}")
        return devices[self.options["device"]]
