"""A numpy backend with one planted fault, or with one legal way of being right.

    opconform run -b tests/support/planted.py,fault=clip-int64-via-float64
    opconform run -b tests/support/planted.py,right=sse-min-max

It shares no code with the oracle. The faults are in planted_faults.py, and the right backends in planted_rights.py.
"""

import numpy as np

from opconform.adapter import Adapter, BadOption, Environment, Unsupported

from .planted_faults import FAULTS
from .planted_kernels import KERNELS, Call, Variant
from .planted_rights import RIGHTS


def _form(program, name):
    for constant in program.constants:
        if constant.name == name:
            return "node" if constant.in_node else "constant"
    return "fed" if any(value.name == name for value in program.inputs) else "computed"


class Planted(Adapter):
    defaults = {"fault": "", "right": "", "optimize": True}

    def __init__(self, options):
        super().__init__(options)
        self.variant, self._cache = Variant(), {}
        for option, variants in (("fault", FAULTS), ("right", RIGHTS)):
            if name := options[option]:
                if name not in variants:
                    raise BadOption(f"no such {option}: '{name}'. There are: {', '.join(variants)}")
                self.variant = variants[name]

    def environment(self):
        return Environment("numpy", np.__version__, "cpu")

    def compile(self, program):
        variant = self.variant
        for node in program.nodes:
            if node.op not in KERNELS:
                raise Unsupported(f"no {node.op}")
        if variant.rewrite and self.options["optimize"]:
            program = variant.rewrite(program)
        dynamic = bool(program.dimensions)
        steps = [(node, {key: _form(program, name) for key, name in node.inputs.items()}, []) for node in program.nodes]

        def run(inputs):
            values = {constant.name: constant.array for constant in program.constants} | inputs
            for node, forms, earlier in steps:
                operands = {**node.attributes, **{key: values[name] for key, name in node.inputs.items()}}
                call = Call(node.op, node.version, operands, forms, dynamic, tuple(earlier), self._cache)
                with np.errstate(all="ignore"):
                    values[node.outputs["y"]] = result = variant.apply(call)
                earlier.append((call, result))
            return [values[output.name] for output in program.outputs]

        return run
