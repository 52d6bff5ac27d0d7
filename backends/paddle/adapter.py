"""PaddlePaddle, through the calls in mapping.yaml: as a static program, or eagerly."""

import importlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

import numpy as np

from opconform.adapter import (
    Adapter,
    Array,
    Environment,
    Program,
    Runner,
    Unsupported,
    Value,
    WithLod,
    dtype_name,
    numpy_dtype,
)

PIR_FLAG = "FLAGS_enable_pir_api"
# uint16 is Paddle's name for bfloat16.
LACKING_DTYPES = ("uint16", "uint32", "uint64")
NO_SUCH_DTYPE = (
    "Check data type error for op",
    "The data type of",
    "is not registered",
    "no kernels which are registered",
)


@contextmanager
def _declining() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if said := [line for line in str(error).splitlines() if any(words in line for words in NO_SUCH_DTYPE)]:
            raise Unsupported(said[0].strip()) from error
        if str(error).startswith("In user code"):
            # The stack that Paddle puts first is this adapter's, and buries the cause.
            raise type(error)(str(error).rpartition("\n\n")[2].strip()) from error
        raise


def _as_paddle_takes(array: Array) -> Array:
    return array.view(np.uint16) if dtype_name(array) == "bfloat16" else array


def _to_array(tensor: Any) -> Array:
    array = np.array(tensor)
    return array.view(numpy_dtype("bfloat16")) if array.dtype == np.uint16 else array


class PaddleCpu(Adapter):
    defaults: ClassVar = {"eager": False, "pir": os.environ.get(PIR_FLAG, "1").lower() not in ("0", "false", "off")}
    mapping = "mapping.yaml"
    extensions = (
        "gradient",
        "in-place",
        "in-place-gradient",
        "integers",
        "vector-bounds",
        "mixed-dtypes",
        "print",
        "print-gradient",
        "lod",
    )

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        # Paddle reads the flag once, when it is imported. Left unset, each release takes its own default.
        os.environ.pop(PIR_FLAG, None)
        if not options["pir"]:
            os.environ[PIR_FLAG] = "0"
        self._paddle: Any = importlib.import_module("paddle")
        self._paddle.set_device("cpu")
        self._paddle.disable_signal_handler()
        self._place = self._paddle.CPUPlace()

    def environment(self) -> Environment:
        pir = self._paddle.get_flags(PIR_FLAG)[PIR_FLAG]
        return Environment("paddlepaddle", self._paddle.__version__, "cpu", {"ir": "pir" if pir else "legacy"})

    def compile(self, program: Program) -> Runner:
        for value in (*program.inputs, *program.outputs):
            if value.dtype in LACKING_DTYPES:
                raise Unsupported(f"Paddle has no {value.dtype} tensors")
        # In-place forms exist only in eager mode, and Print and sequence offsets only in a static program.
        in_place = any(node.in_place for node in program.nodes)
        if in_place or (self.options["eager"] and "paddle.static." not in program.source):
            self._paddle.disable_static()
            return self._eager(program)
        self._paddle.enable_static()
        with _declining():
            return self._static(program)

    def _eager(self, program: Program) -> Runner:
        paddle = self._paddle

        def share(array: Array) -> Any:
            """It shares the array's memory, so that any write to it is seen."""
            return paddle.Tensor(value=_as_paddle_takes(array), place=self._place, zero_copy=True)

        model = program.function({"paddle": paddle}, share)

        def differentiate(tensors: Mapping[str, Any], name: str, upstream: Any) -> list[Any]:
            leaf = tensors[name].clone()
            leaf.stop_gradient = False
            # A leaf may not be changed in place, so the op gets the input's buffer as a function of it.
            outputs = model(**{**tensors, name: paddle.assign(leaf, tensors[name])})
            return [*outputs, *paddle.grad(outputs[0], leaf, upstream)]

        def run(inputs: dict[str, Array]) -> Sequence[Array]:
            tensors = {name: share(array) for name, array in inputs.items()}
            with _declining():
                if gradient := program.gradient:
                    upstream = tensors.pop(gradient.upstream)
                    outputs = differentiate(tensors, gradient.with_respect_to, upstream)
                else:
                    outputs = model(**tensors)
            return [_to_array(output.numpy()) for output in outputs]

        return run

    def _static(self, program: Program) -> Runner:
        paddle, static = self._paddle, self._paddle.static
        main = static.Program()
        with static.program_guard(main, static.Program()):
            variables = {value.name: self._declare(value) for value in program.inputs}
            model = program.function({"paddle": paddle}, self._constant)
            if gradient := program.gradient:
                upstream, variable = variables.pop(gradient.upstream), variables[gradient.with_respect_to]
                variable.stop_gradient = False
                fetched = model(**variables)
                fetched += static.gradients([fetched[0]], [variable], [upstream])
            else:
                fetched = model(**variables)
        # A scope of its own, or sequence offsets leak from one program into the next.
        executor, scope = static.Executor(self._place), static.Scope()

        def run(inputs: dict[str, Array]) -> Sequence[WithLod]:
            feed = {value.name: self._feed(value, inputs[value.name]) for value in program.inputs}
            with _declining():
                outputs = executor.run(main, feed, fetched, scope=scope, return_numpy=False)
            for name, tensor in feed.items():
                inputs[name][...] = _to_array(tensor)  # so that any write to an input is seen
            return [WithLod(_to_array(output), output.lod()) for output in outputs]

        return run

    def _declare(self, value: Value) -> Any:
        shape = [-1 if isinstance(size, str) else size for size in value.shape]
        return self._paddle.static.data(value.name, shape, value.dtype, lod_level=len(value.lod))

    def _constant(self, array: Array) -> Any:
        if dtype_name(array) != "bfloat16":
            return self._paddle.assign(array)
        # assign takes no bfloat16 array. Its bits are the top half of a float32, so the way round is exact.
        return self._paddle.assign(np.asarray(array.view(np.uint16).astype(np.uint32) << 16).view(np.float32)).astype(
            "bfloat16"
        )

    def _feed(self, value: Value, array: Array) -> Any:
        tensor = self._paddle.base.Tensor()
        # A copy: the executor's threads can deadlock on the GIL when they free numpy's memory.
        tensor.set(_as_paddle_takes(array), self._place)
        tensor.set_lod(value.lod)
        return tensor
