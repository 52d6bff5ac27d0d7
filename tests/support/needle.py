"""A numpy Clip or Identity that misbehaves on chosen bit patterns, and can be slowed down or made to wait.

The variable NEEDLE_ABSENT makes it unusable, as on a machine that lacks it.
"""

import os
import time
from pathlib import Path

import numpy as np

from opconform.adapter import Adapter, Environment, Unsupported, Unusable


class Needle(Adapter):
    defaults = {"first": "", "last": "", "habit": "flip", "ulps": 1}
    defaults |= {"device": "cpu", "log": "", "workers": 0, "sleep": 0}

    def __init__(self, options):
        super().__init__(options)
        if "NEEDLE_ABSENT" in os.environ:
            raise Unusable("not on this machine")
        self.max_workers = options["workers"] or None
        self.note("start")

    def note(self, what):
        if self.options["log"]:
            with Path(self.options["log"]).open("a") as log:
                print(what, os.getpid(), os.getppid(), file=log)

    def environment(self):
        return Environment("needle", os.environ.get("NEEDLE_VERSION", "1"), self.options["device"])

    def compile(self, program):
        if any(node.op not in ("Clip", "Print") for node in program.nodes) or len(program.nodes) > 1:
            raise Unsupported("only Clip and Print")
        self.note("compile")
        slowed = "NEEDLE_SLOW_WHILE" in os.environ and Path(os.environ["NEEDLE_SLOW_WHILE"]).exists()
        time.sleep(self.options["sleep"] / 1000 + float(os.environ.get("NEEDLE_SLEEP", 0)) + 0.04 * slowed)
        (node,) = program.nodes

        def run(inputs):
            given = node.attributes | {each.name: each.array for each in program.constants} | inputs
            x = inputs["x"]
            y = np.array(x)
            with np.errstate(all="ignore"):
                if "min" in given:
                    np.putmask(y, y < given["min"], given["min"])
                if "max" in given:
                    np.putmask(y, y > given["max"], given["max"])
            if self.options["first"]:
                self.misbehave(x, y)
            return [y]

        return run

    def misbehave(self, x, y):
        bits, habit = f"uint{8 * x.itemsize}", self.options["habit"]
        first, last = int(self.options["first"], 0), int(self.options["last"] or self.options["first"], 0)
        if not (chosen := (x.view(bits) >= first) & (x.view(bits) <= last)).any():
            return
        if habit == "flip":
            y.view(bits)[chosen] += self.options["ulps"]
        elif habit == "unclipped":
            y[chosen] = x[chosen]
        elif habit == "overwrite":
            x[chosen] = 0
        elif habit == "abort":
            os.abort()
        elif habit == "wait":
            self.note("waiting")
            while "NEEDLE_WAITS" in os.environ:
                time.sleep(1)
