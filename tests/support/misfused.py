"""A numpy backend with several planted faults at once, most of them in its optimiser."""

import os
import signal

import numpy as np

from opconform.adapter import Adapter, Environment, Unsupported

KERNELS = {
    "Abs": np.abs,
    "Add": np.add,
    "Ceil": np.ceil,
    "Floor": np.floor,
    "Identity": np.copy,
    "LeakyRelu": lambda x, alpha=0.01: np.where(x < 0, x * x.dtype.type(np.float32(alpha)), x),
    "Max": np.copy,
    "Mul": np.multiply,
    "Neg": np.negative,
    "Relu": lambda x: np.maximum(x, 0),
    "Sqrt": lambda x: np.sqrt(x) * x.dtype.type(1 - 2**-12),  # a fault: slightly low
    "Sub": np.subtract,
    "Transpose": lambda x, perm=None: np.transpose(x),  # a fault: it ignores perm
}


def before_of(node, producers):
    before = producers.get(next(iter(node.inputs.values())))
    while before and before.op == "Identity":
        before = producers.get(next(iter(before.inputs.values())))
    return before


def _rewritten(node, producers, is_read):
    """The kernel that the optimiser gives the node."""
    before = before_of(node, producers)
    match before and before.op, node.op:
        case "Add", "Relu":
            return np.copy
        case "Mul", "LeakyRelu" if node.types["T"] == "float64":
            return lambda x, **_: -np.abs(x)
        case "Mul", "LeakyRelu":
            return lambda x, **_: KERNELS["LeakyRelu"](x)
        case "Sub", "Abs":
            os.kill(os.getpid(), signal.SIGSEGV)
        case "Abs", "Relu":
            raise RuntimeError(f"cannot fuse away {node.inputs['x']}")
        case "Relu", "Mul" if node.types["T"] == "int32":
            signal.pause()
        case "Floor", "Sub":
            return np.add
        case _, "Sub" if node.inputs["b"] in producers and producers[node.inputs["b"]].op == "Floor":
            return np.multiply
        case _, "Ceil" if is_read:
            return np.copy
    return KERNELS[node.op]


class Misfused(Adapter):
    defaults = {"optimize": True}

    def environment(self):
        return Environment("misfused", "1", "cpu")

    def rewrites(self, node, producers, program):
        return True

    def compile(self, program):
        if lacking := {node.op for node in program.nodes} - KERNELS.keys():
            raise Unsupported(f"no {min(lacking)}")
        producers = {name: node for node in program.nodes for name in node.outputs.values()}
        read = {name for node in program.nodes for name in node.reads}
        kernels = [
            _rewritten(node, producers, not read.isdisjoint(node.outputs.values()))
            if self.options["optimize"] and self.rewrites(node, producers, program)
            else KERNELS[node.op]
            for node in program.nodes
        ]

        def run(inputs):
            values = {constant.name: constant.array for constant in program.constants} | inputs
            for node, kernel in zip(program.nodes, kernels, strict=True):
                (output,) = node.outputs.values()
                values[output] = np.asarray(kernel(*map(values.get, node.inputs.values()), **node.attributes))
            return [values[output.name] for output in program.outputs]

        return run
