"""Runs a mapping's calls on a device."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
import torch._higher_order_ops

from opconform.adapter import Array, NotRun, Program, Runner, Unsupported, dtype_name, numpy_dtype

NO_SUCH_DTYPE = ("not implemented for", "Promotion for uint16, uint32, uint64 types is not supported")


def to_tensor(array: Array) -> Any:
    """It shares the array's memory, so that any write to it is seen."""
    if dtype_name(array) == "bfloat16":
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def to_array(tensor: Any) -> Array:
    tensor = tensor.detach().cpu()
    if tensor.dtype == torch.bfloat16:
        return np.asarray(tensor.view(torch.int16).numpy()).view(numpy_dtype("bfloat16"))
    return np.asarray(tensor.numpy())


class Host:
    """The CPU, where tensors are the given arrays themselves."""

    device = torch.device("cpu")

    def lend(self, array: Array) -> tuple[Any, Callable[[], object]]:
        """A tensor on the device, and a function that brings any write to it back into the array."""
        return to_tensor(array), lambda: None

    def synchronise(self) -> None:
        pass


class Gpu(Host):
    def __init__(self, device: Any, synchronise: Callable[[], None]) -> None:
        self.device, self._synchronise = device, synchronise

    def lend(self, array: Array) -> tuple[Any, Callable[[], object]]:
        """The whole storage travels as bytes, because `to` would close a strided tensor's gaps."""
        host = to_tensor(array)
        here = torch.empty(0, dtype=torch.uint8, device="cpu").set_(host.untyped_storage())
        there = here.to(self.device, copy=True)
        tensor = torch.empty(0, dtype=host.dtype, device=self.device)
        return tensor.set_(there.untyped_storage(), 0, host.shape, host.stride()), lambda: here.copy_(there)

    def synchronise(self) -> None:
        self._synchronise()


def _differentiate(model: Callable[..., Any], tensors: Mapping[str, Any], name: str, upstream: Any) -> list[Any]:
    leaf = tensors[name].clone().requires_grad_()
    # A leaf may not be changed in place, so the op gets the input's buffer as a function of it.
    outputs = model(**{**tensors, name: tensors[name].copy_(leaf)})
    return [*outputs, *torch.autograd.grad(outputs[0], leaf, upstream)]


def _compiled(model: Any, program: Program, compiler: str) -> Callable[..., Any]:
    # As one whole graph, and with nothing cached: a graph break or a full cache would run eager kernels instead.
    torch.compiler.reset()
    function = torch.compile(model.func, backend=compiler, fullgraph=True, dynamic=bool(program.dimensions))
    return partial(function, **model.keywords)


def _is_refusal(error: RuntimeError, compiler: str | None) -> bool:
    if compiler and isinstance(error, torch._dynamo.exc.Unsupported):
        return True
    return isinstance(error, NotImplementedError) or any(words in str(error) for words in NO_SUCH_DTYPE)


def runner(program: Program, place: Host, compiler: str | None) -> Runner:
    if "_higher_order_ops.print" in program.source and not hasattr(torch._higher_order_ops, "print"):
        raise Unsupported("this release has no torch._higher_order_ops.print")
    if "torch.onnx.ops." in program.source and not hasattr(torch.onnx, "ops"):
        raise Unsupported("this release has no torch.onnx.ops")
    model = program.function({"torch": torch}, lambda array: place.lend(array)[0])
    if compiler:
        model = _compiled(model, program, compiler)

    def run(inputs: dict[str, Array]) -> Sequence[Array]:
        try:
            loans = {name: place.lend(array) for name, array in inputs.items()}
            tensors = {name: tensor for name, (tensor, _) in loans.items()}
            if gradient := program.gradient:
                upstream = tensors.pop(gradient.upstream)
                outputs = _differentiate(model, tensors, gradient.with_respect_to, upstream)
            else:
                outputs = model(**tensors)
            place.synchronise()  # a kernel's error must land on its own case
        except RuntimeError as error:
            if _is_refusal(error, compiler):
                raise Unsupported(str(error)) from error
            raise
        for value, output in zip(program.outputs, outputs, strict=False):
            if output.device != place.device:
                raise NotRun(f"{value.name} came from {output.device}, not from {place.device}")
        for _, bring_back in loans.values():
            bring_back()
        return [to_array(output) for output in outputs]

    return run
