"""Importing this puts the stand-ins for the driver and TensorRT's runtime in place, for the life of the process.

With PLANT_FAULTS set, a listener is told of each debug tensor twice, and without one the outputs are 1 too high.
"""

import ctypes
import os
from types import SimpleNamespace

import tensorrt_rtx_bindings

from support.cuda_driver import Driver
from support.tensorrt_runtime import StandIn, write_outputs

_for_good = SimpleNamespace(setattr=setattr)
_driver, _load = Driver(_for_good), ctypes.CDLL
_stand_in = StandIn(_for_good, tensorrt_rtx_bindings, _driver)
ctypes.CDLL = lambda name, *rest, **more: _driver.library if name == "libcuda.so.1" else _load(name, *rest, **more)


def _kernel(engine, tensors, values):
    assert engine.strategy == "EAGER"
    assert not engine.tf32
    write_outputs(engine, tensors, values)
    if "PLANT_FAULTS" in os.environ:
        debugged = engine.debug = list(dict.fromkeys(engine.debug)) * 2
        for name in set(engine.outputs) - set(debugged):
            tensors[name] += 1


_stand_in.kernel = _kernel
