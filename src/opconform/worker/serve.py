"""The worker's loop: start an adapter, then answer batches of cases, one reply a case, or parts of a sweep."""

from __future__ import annotations

import contextlib
import faulthandler
import inspect
import os
import platform
import socket
from pathlib import Path
from typing import Any

import numpy as np

from opconform.adapter import Adapter, BadOption, Unusable
from opconform.worker import wire
from opconform.worker.capture import Capture
from opconform.worker.execute import describe_exception, execute
from opconform.worker.loading import adapter_class, typed_options
from opconform.worker.memory import keep_freed_memory
from opconform.worker.sweep import Sweeper


def _mapping_path(adapter: Adapter) -> str | None:
    """The mapping lies beside the class that names it."""
    if adapter.mapping is None:
        return None
    owner = next(cls for cls in type(adapter).__mro__ if "mapping" in vars(cls))
    return str(Path(inspect.getfile(type(adapter) if owner is Adapter else owner)).parent / adapter.mapping)


def _start(request: dict[str, Any]) -> tuple[Adapter | None, dict[str, Any]]:
    try:
        cls = adapter_class(request["location"], request["attribute"])
        adapter = cls(typed_options(cls.defaults, request["options"]))
        environment = adapter.environment()
        details = {"python": platform.python_version(), "numpy": np.__version__, **environment.details}
        return adapter, {
            "status": "ready",
            "runtime": str(environment.runtime),
            "version": str(environment.version),
            "device": str(environment.device),
            "details": {str(name): str(value) for name, value in details.items()},
            "options": dict(adapter.options),
            "mapping": _mapping_path(adapter),
            "extensions": sorted(adapter.extensions),
            "pack_size": adapter.pack_size,
            "max_workers": adapter.max_workers,
        }
    except BadOption as error:
        return None, {"status": "bad-option", "message": str(error)}
    except Unusable as error:
        return None, {"status": "unusable", "message": str(error)}
    except ModuleNotFoundError as error:
        return None, {"status": "missing", "message": f"the module '{error.name}' is not installed"}
    except Exception as error:
        return None, {"status": "unusable", "message": describe_exception(error)}


def _condensed(reply: dict[str, Any]) -> dict[str, Any]:
    """Runs that have only plain outputs to tell of are sent as a column for each output."""
    runs = reply["runs"]
    outputs = [run["outputs"] for run in runs]
    plain = all(each["array"] is not None and each["lod"] is None for row in outputs for each in row)
    if not runs or not plain or any(run["changed"] or "stdout" in run for run in runs):
        return reply
    columns = [wire.stacked([each["array"] for each in column]) for column in zip(*outputs, strict=True)]
    return {**reply, "runs": [], "columns": columns}


def serve(descriptor: int) -> None:
    os.set_inheritable(descriptor, False)
    channel = socket.socket(fileno=descriptor)
    stream = channel.makefile("rb")
    capture = Capture()
    keep_freed_memory()
    faulthandler.enable(all_threads=False)

    def read(size: int) -> bytes:
        data = stream.read(size)
        if len(data) < size:
            os._exit(0)  # the engine is done; a runtime's exit handlers could only hang or crash
        return data

    adapter, greeting = _start(wire.receive(read))
    channel.sendall(wire.encode(greeting))
    if adapter is None:
        return
    sweeper = Sweeper(adapter, capture)
    while True:
        batch = wire.receive(read)
        if isinstance(batch, dict):
            for reply in sweeper.replies(batch, wire.program_from(batch["program"])):
                channel.sendall(wire.encode(reply))
            continue
        programs = [wire.program_from(case["program"]) for case in batch]
        if adapter.pack_size > 1:
            # Whatever breaks a pack shows again, on its own case, when that is compiled alone.
            with contextlib.suppress(Exception):
                adapter.pack(programs)
        for program, case in zip(programs, batch, strict=True):
            columns = {name: wire.unstacked(arrays) for name, arrays in case["inputs"].items()}
            runs = [{name: column[run] for name, column in columns.items()} for run in range(case["runs"])]
            channel.sendall(wire.encode(_condensed(execute(adapter, program, runs, capture))))
