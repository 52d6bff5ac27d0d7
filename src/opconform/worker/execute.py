"""Compiles and runs one case, and reports what happened without judging it."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import Any

import numpy as np

from opconform.adapter import (
    NARROW_BITS,
    STRING,
    Adapter,
    Array,
    NotAttempted,
    Program,
    Runner,
    WithLod,
    as_texts,
    dtype_name,
)
from opconform.worker.blame import BackendRaised, call_backend, failure
from opconform.worker.capture import Capture
from opconform.worker.memory import same_bytes

_OUTPUT_ELEMENTS = 2**26

Offsets = list[list[int]] | None


def _strided_copy(array: Array) -> Array:
    """The same values, transposed in memory and with a gap after each."""
    view: Array = np.zeros((*array.shape[::-1], 2), array.dtype)[..., 0].T
    view[...] = array
    return view


def _as_array(output: Any) -> tuple[Array, Offsets]:
    if type(output) is np.ndarray:
        return output, None
    lod = None
    if isinstance(output, WithLod):
        output, lod = output.array, [[int(offset) for offset in level] for level in output.lod]
    if not hasattr(output, "__array__"):
        raise TypeError(f"an output is {'None' if output is None else 'a ' + type(output).__name__}, not a tensor")
    return np.asarray(output), lod


def snapshot(array: Array, lod: Offsets) -> dict[str, Any]:
    name = dtype_name(array)
    if name == STRING and array.size <= _OUTPUT_ELEMENTS:
        return {"array": as_texts(array), "lod": lod}
    if array.size > _OUTPUT_ELEMENTS or not (array.dtype.kind in "biuf" or name in ("bfloat16", *NARROW_BITS)):
        return {"dtype": name, "shape": array.shape, "array": None, "lod": lod}
    # A copy, because the next run may reuse the buffer.
    return {"array": array.copy() if array.dtype.isnative else array.astype(array.dtype.newbyteorder("=")), "lod": lod}


def outputs_of(runner: Runner, program: Program, inputs: Mapping[str, Array]) -> list[tuple[Array, Offsets]]:
    """Runs the program once. What this raises is the backend's doing, since even reading an output runs its code."""
    outputs: Any = runner(dict(inputs))
    if not isinstance(outputs, (list, tuple)):
        got = "None" if outputs is None else f"a {type(outputs).__name__}"
        raise TypeError(f"the backend returned {got}, not a list of outputs")
    if len(outputs) != len(program.outputs):
        raise ValueError(f"the backend returned {len(outputs)} outputs, not {len(program.outputs)}")
    return list(map(_as_array, outputs))


def _sendable(array: Array) -> Array:
    """A backend may have put any object into a tensor of strings."""
    return np.array(list(map(str, array.flat)), object).reshape(array.shape) if array.dtype == object else array


def _run_once(runner: Runner, program: Program, pristine: Mapping[str, Array]) -> dict[str, Any]:
    lent = {
        value.name: _strided_copy(pristine[value.name]) if value.strided else pristine[value.name].copy()
        for value in program.inputs
    }
    outputs = call_backend(outputs_of, runner, program, lent)
    return {
        "outputs": [snapshot(*output) for output in outputs],
        "changed": {name: _sendable(array) for name, array in lent.items() if not same_bytes(array, pristine[name])},
    }


def declined_dtypes(adapter: Adapter, program: Program) -> list[str]:
    """The program's dtypes that an adapter must opt in to, and this one does not."""
    used = {dtype for node in program.nodes for dtype in node.types.values()}
    optional = [dtype for dtype in used if dtype in NARROW_BITS or (dtype == STRING and not adapter.takes_strings)]
    return sorted(dtype for dtype in optional if dtype not in adapter.narrow_dtypes)


def execute(adapter: Adapter, program: Program, runs: list[dict[str, Array]], capture: Capture) -> dict[str, Any]:
    reply: dict[str, Any] = {"status": "ran", "runs": []}
    compiled = False
    capture.discard()
    started = time.perf_counter()
    try:
        if declined := declined_dtypes(adapter, program):
            raise BackendRaised(NotAttempted(f"the adapter does not take {' or '.join(declined)}"))
        runner = call_backend(adapter.compile, program)
        compiled = True
        if program.watches_stdout:
            reply["compile_stdout"] = capture.take_stdout()
        for inputs in runs:
            reply["runs"].append(_run_once(runner, program, inputs))
            if program.watches_stdout:
                reply["runs"][-1]["stdout"] = capture.take_stdout()
    except BackendRaised as raised:
        reply.update(failure(raised.error, adapter), while_compiling=not compiled)
    reply["seconds"] = time.perf_counter() - started
    return reply
