"""Spares Python's cycle collector the objects that last."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def building_to_last() -> Iterator[None]:
    """For modules, specs, plans and results. Nothing is collected inside, nor later what exists at the end."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        if was_collecting:
            gc.enable()
