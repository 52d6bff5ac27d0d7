"""A backend that passes its first input through, and that behaves differently in a pack."""

import os
from pathlib import Path

import numpy as np

from opconform.adapter import Adapter, Environment, NotAttempted, Unsupported


class Packing(Adapter):
    """`packed` and `alone` are what it does with tensors of 7 elements. `log` gets the company of each build."""

    defaults = {"packed": "right", "alone": "right", "leaves_out": False, "log": ""}
    pack_size = 16

    def environment(self):
        return Environment("packing", "1", "cpu")

    def pack(self, programs):
        self.company = len(programs)

    def is_packed(self, program):
        return self.company > 1 and not (self.options["leaves_out"] and program.inputs[0].shape == (7,))

    def compile(self, program):
        is_marked, is_packed = any(value.shape == (7,) for value in program.inputs), self.is_packed(program)
        with Path(self.options["log"]).open("a") as file:
            print("marked" if is_marked else "other", self.company if is_packed else 1, file=file)
        act = self.options["packed" if is_packed else "alone"] if is_marked else "right"
        return lambda inputs: [getattr(self, act)(next(iter(inputs.values())))]

    def right(self, x):
        return x

    def zeros(self, x):
        return np.zeros_like(x)

    def short(self, x):
        return x[1:]

    def refuse(self, _):
        raise Unsupported("not now")

    def fail(self, _):
        raise RuntimeError("a neighbour's fault")

    def give_up(self, x):
        """After one wrong answer."""
        self.give_up = self.decline
        return self.zeros(x)

    def decline(self, _):
        raise NotAttempted("not this input")

    def die(self, _):
        os._exit(9)
