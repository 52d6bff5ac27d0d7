"""A backend that is right on Print's pass-through, and misbehaves as a process on tensors of one length."""

import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from opconform.adapter import Adapter, Environment, Unsupported


def _raise(error):
    raise error


def _junk(x):
    for descriptor in (1, 2):
        os.write(descriptor, bytes(range(256)) * 2000)
    return [x]


def _orphan(_):
    """Dies, and leaves a child that holds its descriptors."""
    if os.fork() == 0:
        time.sleep(600)
    os._exit(1)


def _overwrite(x):
    y = x.copy()
    x[...] = 7
    return [y]


def _flush_to_zero(x):
    import torch

    assert torch.set_flush_denormal(True)
    return [x * np.float32(1)]


HABITS = {
    "none": lambda x: [x],
    "segfault": lambda _: ctypes.string_at(0),
    "abort": lambda _: os.abort(),
    "exit-0": lambda _: os._exit(0),
    "sys-exit": lambda _: sys.exit(0),
    "hang": lambda _: ctypes.PyDLL(None).sleep(600),  # holding the GIL
    "orphan": _orphan,
    "raise": lambda _: _raise(RuntimeError("\x1b[2J<b>\x00boom\udc80")),
    "decline": lambda _: _raise(Unsupported("no")),
    "return-none": lambda _: None,
    "list-of-none": lambda _: [None],
    "no-outputs": lambda _: [],
    "two-outputs": lambda x: [x, x],
    "objects": lambda x: [x.astype(object)],
    "widen": lambda x: [x.astype(np.float64)],
    "reshape": lambda x: [x[None]],
    "negate": lambda x: [-x],
    "double": lambda x: [x * 2],
    "overwrite": _overwrite,
    "junk": _junk,
    "close-stdout": lambda x: (sys.stdout.close(), [x])[1],
    "read-stdin": lambda x: (sys.stdin.read(), [x])[1],
    "flush-to-zero": _flush_to_zero,
}


class Unruly(Adapter):
    defaults = {"habit": "none", "length": 7, "pids": ""}

    def __init__(self, options):
        super().__init__(options)
        # For a gate, the same backend must be able to change between runs.
        self.habits = dict(pair.split("=") for pair in os.environ.get("UNRULY", "").split())
        if options["habit"] == "die-on-start" or "start" in self.habits:
            os.abort()
        if options["pids"]:
            child = subprocess.Popen(["sleep", "600"])
            (Path(options["pids"]) / f"{os.getpid()}-{child.pid}").touch()

    def environment(self):
        return Environment("unruly", "1", "cpu", {"ORT_DISABLE_TELEMETRY": os.environ["ORT_DISABLE_TELEMETRY"]})

    def compile(self, program):
        def run(inputs):
            x = inputs["x"]
            habit = self.options["habit"] if self.options["length"] in (x.size, -1) else "none"
            if habit == "hang" and self.options["pids"]:
                (Path(self.options["pids"]) / "hanging").touch()
            return HABITS[self.habits.get(str(x.size), habit)](x)

        return run
