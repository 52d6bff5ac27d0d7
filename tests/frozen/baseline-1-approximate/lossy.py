"""The backend whose failures `known.yaml` pins. IEEE 754 fixes each step, so every machine gives the same bits."""

import numpy as np

from opconform.adapter import Adapter, Environment, Unsupported


def running_total(x, axes, keepdims):
    """In float16, whatever the input's dtype."""
    axes = sorted(axis % x.ndim for axis in axes)
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    shape = [1 if axis in axes else size for axis, size in enumerate(x.shape) if keepdims or axis in kept]
    rows = x.transpose(*kept, *axes).reshape(int(np.prod(shape)), int(np.prod([x.shape[axis] for axis in axes])))
    start = np.zeros((len(rows), 1), np.float16)
    return np.cumsum(np.hstack([start, rows.astype(np.float16)]), axis=1)[:, -1].astype(x.dtype).reshape(shape)


class Lossy(Adapter):
    def environment(self):
        return Environment("lossy", "1.0", "cpu")

    def compile(self, program):
        node = program.nodes[0]
        if len(program.nodes) > 1 or node.op not in ("Sqrt", "ReduceSum", "Reciprocal"):
            raise Unsupported("it has three ops, and runs one at a time")
        if node.op == "Reciprocal":
            raise RuntimeError("launch failed with status 10001 at 0x7f3a5c001200")
        constants = {each.name: each.array for each in program.constants}

        @np.errstate(all="ignore")
        def run(inputs):
            given = {**constants, **inputs}
            x = given["x"]
            if node.op == "Sqrt":
                return [np.asarray(np.sqrt(x.astype(np.float16)) * np.float16(1.004)).astype(x.dtype)]
            axes = list(given.get("axes", ())) or ([] if node.attributes.get("noop_with_empty_axes") else range(x.ndim))
            return [running_total(x, axes, node.attributes.get("keepdims", 1))]

        return run
