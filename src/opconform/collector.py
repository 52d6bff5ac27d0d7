"""Spares Python's cycle collector the objects that last."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def building_to_last() -> Iterator[None]:
    """For modules, specs and plans. Nothing is collected inside, and all that exists at the end is left alone."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        if was_collecting:
            gc.enable()
