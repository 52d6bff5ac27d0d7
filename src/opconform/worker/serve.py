"""The worker's loop: start an adapter, then answer batches of cases, one reply a case, or parts of a sweep.

A reply carries the id of its request and its number among that request's replies.
"""

from __future__ import annotations

import errno
import faulthandler
import gc
import os
import socket
from collections.abc import Iterator
from typing import Any

import numpy as np

from opconform.adapter import Adapter, Program
from opconform.worker import wire
from opconform.worker.blame import BackendRaised, call_backend, describe_exception, exit_on_own_fault
from opconform.worker.capture import Capture
from opconform.worker.execute import declined_dtypes, execute
from opconform.worker.greeting import start_adapter
from opconform.worker.memory import keep_freed_memory
from opconform.worker.sweep import Sweeper


def _condensed(reply: dict[str, Any]) -> dict[str, Any]:
    """Runs that have only plain outputs to tell of are sent as a column for each output."""
    runs = reply["runs"]
    rows = [run["outputs"] for run in runs]
    plain = all(output["array"] is not None and output["lod"] is None for row in rows for output in row)
    if not runs or not plain or any(run["changed"] or "stdout" in run for run in runs):
        return reply
    columns = [wire.stacked([output["array"] for output in column]) for column in zip(*rows, strict=True)]
    return {**reply, "runs": [], "columns": columns}


def _pack(adapter: Adapter, programs: list[Program]) -> dict[str, Any]:
    """Has the adapter build them together, and says by their places which of them it left out."""
    taken = {place: program for place, program in enumerate(programs) if not declined_dtypes(adapter, program)}
    try:
        call_backend(adapter.pack, list(taken.values()))
        left_out = [place for place, program in taken.items() if not call_backend(adapter.is_packed, program)]
    except BackendRaised as raised:  # a program to blame shows it again when it is compiled alone
        return {"error": describe_exception(raised.error), "left_out": []}
    return {"error": "", "left_out": left_out}


def _batch_replies(adapter: Adapter, request: dict[str, Any], capture: Capture) -> Iterator[dict[str, Any]]:
    """One for each case. A pack of several is first answered by word that it has been built."""
    cases = request["cases"]
    programs = [wire.program_from(case["program"]) for case in cases]
    if request["packing"]:
        built = _pack(adapter, programs)
        if len(programs) > 1:
            yield built
    for program, case in zip(programs, cases, strict=True):
        columns = {name: wire.unstacked(arrays) for name, arrays in case["inputs"].items()}
        runs = [{name: column[run] for name, column in columns.items()} for run in range(case["runs"])]
        yield _condensed(execute(adapter, program, runs, capture))


def _serve(channel: socket.socket) -> None:
    stream = channel.makefile("rb")
    capture = Capture()

    def read(size: int) -> memoryview:
        data = np.empty(size, np.uint8).data  # numpy asks for huge pages, which spare a model's weights most faults
        if stream.readinto(data) < size:
            os._exit(0)  # the engine is done; a runtime's exit handlers could only hang or crash
        return data

    def send(request: dict[str, Any], number: int, reply: dict[str, Any]) -> None:
        channel.sendall(wire.encode({**reply, "id": [request["id"], number]}))

    request = wire.receive(read)
    adapter, greeting = call_backend(start_adapter, request)
    send(request, 0, greeting)
    if adapter is None:
        return
    gc.freeze()
    gc.enable()
    sweeper = Sweeper(adapter, capture)
    while True:
        request = wire.receive(read)
        if "cases" in request:
            replies = _batch_replies(adapter, request, capture)
        else:
            replies = sweeper.replies(request, wire.program_from(request["program"]))
        for number, reply in enumerate(replies):
            send(request, number, reply)


def serve(descriptor: int) -> None:
    os.set_inheritable(descriptor, False)
    stderr = os.dup(2)  # a backend may redirect 2
    keep_freed_memory()
    faulthandler.enable(all_threads=False)
    try:
        _serve(socket.socket(fileno=descriptor))
    except Exception as error:
        if isinstance(error, OSError) and error.errno == errno.EBADF:
            raise  # only the backend can have closed our descriptors
        exit_on_own_fault(error, stderr)
