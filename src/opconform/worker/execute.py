"""Compiles and runs one case, and reports what happened without judging it."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from opconform.adapter import Adapter, Array, Miscompiled, NotRun, Program, Runner, Unsupported, WithLod, dtype_name
from opconform.worker.capture import Capture
from opconform.worker.memory import same_bytes

_MESSAGE_CHARACTERS = 4_000
_OUTPUT_ELEMENTS = 2**26


def describe_exception(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:_MESSAGE_CHARACTERS].strip()


def _strided_copy(array: Array) -> Array:
    """The same values, transposed in memory and with a gap after each."""
    view: Array = np.zeros((*array.shape[::-1], 2), array.dtype)[..., 0].T
    view[...] = array
    return view


def snapshot(output: Any) -> dict[str, Any]:
    lod = None
    if isinstance(output, WithLod):
        output, lod = output.array, [[int(offset) for offset in level] for level in output.lod]
    if not hasattr(output, "__array__"):
        raise TypeError(f"an output is {'None' if output is None else 'a ' + type(output).__name__}, not a tensor")
    array = np.asarray(output)
    name = dtype_name(array)
    if array.size > _OUTPUT_ELEMENTS or not (array.dtype.kind in "biuf" or name == "bfloat16"):
        return {"dtype": name, "shape": array.shape, "array": None, "lod": lod}
    # A copy, because the next run may reuse the buffer.
    return {"array": array.astype(array.dtype.newbyteorder("=")), "lod": lod}


def checked_outputs(outputs: Any, program: Program) -> Sequence[Any]:
    if not isinstance(outputs, (list, tuple)):
        got = "None" if outputs is None else f"a {type(outputs).__name__}"
        raise TypeError(f"the backend returned {got}, not a list of outputs")
    if len(outputs) != len(program.outputs):
        raise ValueError(f"the backend returned {len(outputs)} outputs, not {len(program.outputs)}")
    return outputs


def failure(error: Exception, adapter: Adapter) -> dict[str, Any]:
    """The fields of a reply that tell of it."""
    message = str(error)[:_MESSAGE_CHARACTERS]
    if isinstance(error, Unsupported):
        return {"status": "unsupported", "message": message}
    if isinstance(error, NotRun):
        return {"status": "not-run", "message": message}
    if isinstance(error, Miscompiled):
        return {"status": f"wrong-{error.aspect}", "message": message}
    return {"status": "error", "message": describe_exception(error), "restart": not adapter.healthy()}


def _run_once(runner: Runner, program: Program, pristine: Mapping[str, Array]) -> dict[str, Any]:
    lent = {
        value.name: _strided_copy(pristine[value.name]) if value.strided else pristine[value.name].copy()
        for value in program.inputs
    }
    outputs = checked_outputs(runner(dict(lent)), program)
    return {
        "outputs": [snapshot(output) for output in outputs],
        "changed": {name: array for name, array in lent.items() if not same_bytes(array, pristine[name])},
    }


def execute(adapter: Adapter, program: Program, runs: list[dict[str, Array]], capture: Capture) -> dict[str, Any]:
    reply: dict[str, Any] = {"status": "ran", "runs": []}
    capture.discard()
    started = time.perf_counter()
    try:
        runner = adapter.compile(program)
        if program.watches_stdout:
            reply["compile_stdout"] = capture.take_stdout()
        for inputs in runs:
            reply["runs"].append(_run_once(runner, program, inputs))
            if program.watches_stdout:
                reply["runs"][-1]["stdout"] = capture.take_stdout()
    except Exception as error:
        reply.update(failure(error, adapter))
    reply["seconds"] = time.perf_counter() - started
    return reply
