"""Reads pickled programs, packs them, and prints for each pack the kernels that it has and that its members have alone.

It is a process of its own, since a runtime may leave flush-to-zero set.
"""

import json
import pickle
import sys
from pathlib import Path

from opconform.worker.loading import adapter_class

FACTS = ("layerType", "primitiveType", "runtimePrecision", "outputLayouts", "outputPrecisions")


def kernels(*compiled):
    nodes = [node for model in compiled for node in model.get_runtime_model().get_ops()]
    return sorted([node.rt_info[fact].astype(str) for fact in FACTS] for node in nodes)


def main():
    cls = adapter_class(str(Path(__file__).parents[2] / "backends/openvino/adapter.py"), None)
    sharing = sys.modules["opconform_backend.sharing"]

    class Compared(sharing.Pack):
        def __init__(self, core, members):
            super().__init__(core, members)
            alone = [core.compile_model(member.model, "CPU") for member in members]
            print(json.dumps([kernels(self._request.get_compiled_model()), kernels(*alone)]))

    sharing.Pack = Compared
    adapter, programs = cls(cls.defaults), pickle.load(sys.stdin.buffer)
    for start in range(0, len(programs), adapter.pack_size):
        adapter.pack(programs[start : start + adapter.pack_size])


if __name__ == "__main__":
    main()
