"""A backend that is right on Print's pass-through, in a worker or on a machine that has trouble."""

import os
import resource
import signal
import sys
import time
from pathlib import Path

import numpy as np

from opconform.adapter import Adapter, Environment, Miscompiled


class Troubled(Adapter):
    """The trouble comes on tensors of 7 elements and in sweeps. The file `log` gets a line for each hang and kill."""

    defaults = {"trouble": "none", "pack": 1, "log": ""}

    def __init__(self, options):
        super().__init__(options)
        self.pack_size, self.trouble, self.packed = options["pack"], options["trouble"], 0
        if self.trouble == "fork-on-start":
            os.fork()

    def environment(self):
        return Environment("troubled", "1", "cpu")

    def pack(self, programs):
        self.packed = len(programs)
        if self.packed > 1 and self.trouble == "pack-raises":
            raise RuntimeError("too wide")
        if self.packed > 1 and self.trouble == "pack-hangs":
            self.hang()

    def healthy(self):
        raise RuntimeError("no idea")

    def compile(self, program):
        def run(inputs):
            x = inputs["x"]
            troubled = x.size == 7 or x.size > 999
            given = getattr(self, self.trouble.replace("-", "_"), lambda _: None)(x) if troubled else None
            return [x if given is None else given]

        return run

    def note(self):
        with Path(self.options["log"]).open("a") as file:
            print(self.packed, file=file)

    def hang(self, _=None):
        self.note()
        time.sleep(600)

    def hang_in_company(self, _):
        if self.packed > 1:
            self.hang()

    def fork(self, _):
        if os.fork():
            time.sleep(0.2)  # so that the child's reply would come first

    def kill(self, _):
        self.note()
        os.kill(os.getpid(), signal.SIGKILL)

    def kill_once(self, x):
        if not Path(self.options["log"]).exists():
            self.kill(x)

    def starve(self, x):
        """Gives a view that costs nothing, and leaves too little memory for the worker's copy of it."""
        pages = int(Path("/proc/self/statm").read_text().split()[0])
        resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + 2**24, resource.RLIM_INFINITY))
        return np.broadcast_to(x.ravel()[:1], (2**26,))

    def allocate(self, _):
        bytearray(2**60)

    def open_files(self, _):
        resource.setrlimit(resource.RLIMIT_NOFILE, (3, 3))
        Path(__file__).read_bytes()

    def break_worker(self, _):
        for module in ("execute", "sweep"):
            sys.modules[f"opconform.worker.{module}"].same_bytes = None

    def repeat_reply(self, _):
        """As a second writer on the channel would."""
        from opconform.worker import wire

        stale = {"id": [1, 0], "status": "ran", "runs": [], "columns": [[np.zeros(7, np.float32)]], "seconds": 0}
        os.write(int(sys.argv[1]), wire.encode(stale))

    def bad_aspect(self, _):
        raise Miscompiled("values", "off")

    def error(self, _):
        raise RuntimeError("boom")
