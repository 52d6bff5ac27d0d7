"""Starts a worker under any interpreter, without lending it the rest of our site-packages."""

import fcntl
import gc
import importlib.util
import os
import signal
import sys
import threading
from pathlib import Path


def die_with_parent(lifeline: int) -> None:
    """The parent holds the other end of this pipe and never writes, so its closing means death."""
    if sys.platform == "linux":
        # The kernel kills the whole group, even while a backend hangs holding the GIL.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, getattr(fcntl, "F_SETSIG", 10), signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def main() -> None:
    channel, lifeline = int(sys.argv[1]), int(sys.argv[2])
    die_with_parent(lifeline)
    gc.disable()  # until the adapter has started, since imports leave nothing to collect
    here = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != here]
    spec = importlib.util.spec_from_file_location("opconform", here.parent / "__init__.py")
    assert spec and spec.loader
    sys.modules["opconform"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)

    from opconform.worker.serve import serve

    serve(channel)


if __name__ == "__main__":
    main()
