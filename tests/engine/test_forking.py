"""The caller of the Python API may hold a runtime with threads of its own, which a forked child lacks."""

import gc
import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from opconform.engine.background import Forked

WITH_JAX_AT_WORK = """
import threading, warnings
import jax.numpy as jnp
import opconform

def work():
    for size in range(2, 10**6):
        jnp.sin(jnp.ones(size)).block_until_ready()
        started.set()
        if finished.is_set():
            return

started, finished = threading.Event(), threading.Event()
thread = threading.Thread(target=work)
thread.start()
started.wait()
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    report = opconform.run("onnx-reference", cases="Neg/13/float32/*/len3", jobs=1)
finished.set()
thread.join()
print([result.outcome for result in report.results], [one.message for one in caught if "JAX" in str(one.message)])
"""


def test_a_child_destroys_nothing_of_its_parents():
    """A runtime's destructor may wait for a thread, and would wait for ever."""
    destroyed_by = []

    class Session:
        def __del__(self):
            destroyed_by.append(os.getpid())

    def work():
        gc.collect()
        return destroyed_by, gc.isenabled()

    session = Session()
    session.cycle = session
    gc.collect()  # it is now old, so the parent's own collections pass it over
    del session
    forked = Forked(work)
    assert forked.result() == ([], gc.isenabled())
    forked.close()
    gc.collect()
    assert destroyed_by == [os.getpid()]


@pytest.mark.thorough
@pytest.mark.skipif(not find_spec("jax"), reason="jax is not installed")
def test_a_run_beside_a_busy_jax_ends_and_gives_no_warning():
    process = subprocess.run([sys.executable, "-c", WITH_JAX_AT_WORK], capture_output=True, text=True, timeout=300)
    assert process.stdout == "['pass'] []\n", process.stderr
