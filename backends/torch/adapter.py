"""torch, through the calls in mapping.yaml."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
import torch._higher_order_ops

from opconform.adapter import Adapter, Array, Environment, Program, Runner, Unsupported, dtype_name, numpy_dtype

NO_SUCH_DTYPE = ("not implemented for", "Promotion for uint16, uint32, uint64 types is not supported")


def to_tensor(array: Array) -> Any:
    """It shares the array's memory, so that any write to it is seen."""
    if dtype_name(array) == "bfloat16":
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def to_array(tensor: Any) -> Array:
    tensor = tensor.detach()
    if tensor.dtype == torch.bfloat16:
        return np.asarray(tensor.view(torch.int16).numpy()).view(numpy_dtype("bfloat16"))
    return np.asarray(tensor.numpy())


class TorchCpu(Adapter):
    mapping = "mapping.yaml"
    extensions = (
        "strided",
        "gradient",
        "in-place",
        "in-place-gradient",
        "integers",
        "vector-bounds",
        "mixed-dtypes",
        "print",
    )

    def environment(self) -> Environment:
        return Environment("torch", torch.__version__, "cpu", {"capability": torch.backends.cpu.get_cpu_capability()})

    def compile(self, program: Program) -> Runner:
        if "_higher_order_ops.print" in program.source and not hasattr(torch._higher_order_ops, "print"):
            raise Unsupported("this release has no torch._higher_order_ops.print")
        model = program.function({"torch": torch}, to_tensor)

        def differentiate(tensors: Mapping[str, Any], name: str, upstream: Any) -> list[Any]:
            leaf = tensors[name].clone().requires_grad_()
            # A leaf may not be changed in place, so the op gets the input's buffer as a function of it.
            outputs = model(**{**tensors, name: tensors[name].copy_(leaf)})
            return [*outputs, *torch.autograd.grad(outputs[0], leaf, upstream)]

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            tensors = {name: to_tensor(array) for name, array in inputs.items()}
            try:
                if gradient := program.gradient:
                    upstream = tensors.pop(gradient.upstream)
                    outputs = differentiate(tensors, gradient.with_respect_to, upstream)
                else:
                    outputs = model(**tensors)
            except RuntimeError as error:
                if isinstance(error, NotImplementedError) or any(words in str(error) for words in NO_SUCH_DTYPE):
                    raise Unsupported(str(error)) from error
                raise
            return [to_array(output) for output in outputs]

        return run
