"""A network that holds one or more independent programs, and its build."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from opconform.adapter import Miscompiled, NotRun, Program, Value

from .library import Library, failure


@dataclass(frozen=True)
class Part:
    """One program's place in a network, by the names of its tensors there."""

    program: Program
    inputs: dict[str, str]
    outputs: list[str]
    debug: list[str] = field(default_factory=list)

    def extreme_shape(self, value: Value, which: Callable[[Sequence[int]], int]) -> tuple[int, ...]:
        return tuple(which(self.program.dimensions[size]) if isinstance(size, str) else size for size in value.shape)


@dataclass(frozen=True)
class Network:
    definition: Any
    parts: list[Part]
    borrowed: object
    """Whatever owns the weights. TensorRT does not copy them before the build."""


Route = Callable[[Library, Sequence[Program]], Network]


def read_back(library: Library, network: Network) -> None:
    """Raises if an input or an output is not what its program declares."""
    definition = network.definition
    ends = [definition.get_input(index) for index in range(definition.num_inputs)]
    ends += [definition.get_output(index) for index in range(definition.num_outputs)]
    tensors = {tensor.name: tensor for tensor in ends}
    shapes = {name: library.shape_of(tensor) for name, tensor in tensors.items()}
    for part in network.parts:
        program = part.program
        names = [*(part.inputs[value.name] for value in program.inputs), *part.outputs]
        for name, value in zip(names, [*program.inputs, *program.outputs], strict=True):
            tensor, shape = library.require(tensors.get(name), f"finding {value.name}"), shapes[name]
            if (dtype := library.dtype_of(tensor.dtype)) != value.dtype:
                raise Miscompiled("dtype", f"the network has {value.name} as {dtype}, not {value.dtype}")
            if len(shape) != len(value.shape) or any(
                isinstance(size, int) and built not in (size, -1)
                for built, size in zip(shape, value.shape, strict=True)
            ):
                raise Miscompiled("shape", f"the network gives {value.name} {list(shape)}, not {list(value.shape)}")
            if value.name in part.inputs and tensor.is_shape_tensor:
                raise NotRun(f"{value.name} decides a shape, and the adapter cannot give TensorRT its range")


def build(library: Library, network: Network, workspace: int | None, *, strict_nans: bool) -> Any:
    """The serialised engine. `workspace` is None where there is no GPU."""
    trt, builder = library.trt, library.builder
    config = library.require(builder.create_builder_config(), "create_builder_config")
    config.clear_flag(trt.BuilderFlag.TF32)
    if strict_nans:
        config.set_flag(trt.BuilderFlag.STRICT_NANS)
    if workspace is not None:
        config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, workspace)
        if library.is_rtx:  # by default it builds for a fixed list of GPUs, which may lack this one
            config.num_compute_capabilities = 1
            library.require(config.set_compute_capability(trt.ComputeCapability.CURRENT, 0), "set_compute_capability")
    if any(part.program.dimensions for part in network.parts):
        profile = library.require(builder.create_optimization_profile(), "create_optimization_profile")
        for part in network.parts:
            for value in part.program.inputs:
                if any(isinstance(size, str) for size in value.shape):
                    least, most = part.extreme_shape(value, min), part.extreme_shape(value, max)
                    profile.set_shape(part.inputs[value.name], least, most, most)
        library.require(config.add_optimization_profile(profile) >= 0, "add_optimization_profile")
    plan = builder.build_serialized_network(network.definition, config)
    if plan is None:
        raise failure(library.take_errors() or "the builder gave no engine, and logged nothing")
    return plan
