"""A numpy backend for Max, which takes either of two legal readings of NaN and may have a flaw."""

from functools import reduce

import numpy as np

from opconform.adapter import Adapter, Environment, Unsupported


def _wrong_at_the_end(count):
    def flaw(y):
        y = np.array(y, order="C")
        y.reshape(-1)[-count:] = 12345.5
        return y

    return flaw


MAXIMA = {"propagated": np.maximum, "ignored": np.fmax}
FLAWS = {
    "": lambda y: y,
    "float32": lambda y: np.clip(y, -3e38, 3e38).astype(np.float32).astype(y.dtype),
    "last": _wrong_at_the_end(1),
    "last-two": _wrong_at_the_end(2),
}


class Extremes(Adapter):
    defaults = {"nan": "propagated", "flaw": ""}

    def environment(self):
        return Environment("numpy", np.__version__, "cpu")

    def compile(self, program):
        node, *others = program.nodes
        if others or node.op != "Max":
            raise Unsupported("only Max")

        def run(inputs):
            values = {constant.name: constant.array for constant in program.constants} | inputs
            y = reduce(MAXIMA[self.options["nan"]], [values[name] for name in node.inputs.values()])
            return [np.array(FLAWS[self.options["flaw"]](y))]

        return run
