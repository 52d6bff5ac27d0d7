"""The shipped TensorRT-RTX adapters, which here also note each build in a file."""

import os
import runpy
from pathlib import Path

_adapters = runpy.run_path(str(Path(__file__).with_name("shipped.py")))["shipped"]("tensorrt", "adapter")
_build = _adapters.build


def _counted(library, network, *arguments, **options):
    with Path(os.environ["BUILD_LOG"]).open("a") as log:
        print(len(network.parts), file=log)
    return _build(library, network, *arguments, **options)


_adapters.build = _counted
layers, parser = _adapters.TensorRtRtx, _adapters.TensorRtRtxOnnx
