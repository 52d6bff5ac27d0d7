"""Runs one program over a range of bit patterns, a chunk at a time. The inputs are made here, so none travel."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from opconform.adapter import Adapter, Array, Program, Runner, numpy_dtype
from opconform.worker.blame import BackendRaised, call_backend, failure
from opconform.worker.capture import Capture
from opconform.worker.execute import outputs_of, snapshot
from opconform.worker.memory import same_bytes


def _abridged(output: Array, given: Array) -> dict[str, Any]:
    """Without loss: an output that is the input bit for bit, or one value throughout, is sent as that fact."""
    if output.dtype == given.dtype and output.shape == given.shape:
        if same_bytes(output, given):
            return {"like": "input"}
        if same_bytes(output[1:], output[:-1]):
            return {"like": "constant", "value": output[:1].copy()}
    return snapshot(output, None)


class Sweeper:
    """Keeps the compiled program from one part of a sweep to the next."""

    def __init__(self, adapter: Adapter, capture: Capture) -> None:
        self._adapter, self._capture = adapter, capture
        self._compiled: dict[str, Runner | BackendRaised] = {}

    def _runner(self, key: str, program: Program) -> Runner:
        if key not in self._compiled:
            if self._adapter.pack_size > 1:
                with contextlib.suppress(BackendRaised):  # it shows again on compiling
                    call_backend(self._adapter.pack, [program])
            try:
                self._compiled = {key: call_backend(self._adapter.compile, program)}
            except BackendRaised as raised:
                self._compiled = {key: raised}
        if isinstance(compiled := self._compiled[key], BackendRaised):
            raise compiled
        return compiled

    def replies(self, request: dict[str, Any], program: Program) -> Iterator[dict[str, Any]]:
        """One for each chunk, until one fails."""
        varying = next(value for value in program.inputs if value.name == request["varying"])
        dtype, size = numpy_dtype(varying.dtype), request["chunk"]
        bits = np.dtype(f"uint{8 * dtype.itemsize}")
        patterns = np.arange(request["start"], request["start"] + size, dtype=bits)
        pristine = {**request["fixed"], varying.name: patterns.view(dtype)}
        lent = {name: np.empty_like(array) for name, array in pristine.items()}
        self._capture.discard()
        for turn in range((request["stop"] - request["start"]) // size):
            started = time.perf_counter()
            if turn:
                patterns += bits.type(size)
            for name, array in pristine.items():
                lent[name][...] = array
            try:
                outputs = call_backend(outputs_of, self._runner(request["key"], program), program, lent)
            except BackendRaised as raised:
                yield {**failure(raised.error, self._adapter), "runs": [], "seconds": time.perf_counter() - started}
                return
            abridged = [_abridged(output, pristine[varying.name]) for output, _ in outputs]
            changed = {name: array for name, array in lent.items() if not same_bytes(array, pristine[name])}
            runs = [{"outputs": abridged, "changed": changed}]
            yield {"status": "ran", "runs": runs, "seconds": time.perf_counter() - started}
