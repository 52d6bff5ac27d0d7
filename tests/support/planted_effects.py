"""A numpy backend that prints as Paddle should, differentiates and works in place, with at most one planted fault."""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from opconform.adapter import Adapter, Environment, WithLod, dtype_name

PRINT_DEFAULTS = {"message": "", "first_n": -1, "summarize": 20, "print_phase": "both", "is_forward": True}
SWITCHES = {"name": "name", "lod": "lod", "shape": "shape", "layout": "layout", "dtype": "type"}


def wide(array):
    return array if array.dtype.kind in "iub" else array.astype(np.float64)


class Compiled:
    def __init__(self, program, fault):
        self.program, self.fault = program, fault
        self.counts = Counter()
        self.last_shown = {}
        self.held_back = ""

    def record(self, node, tensor, backward=False):
        fault, given = self.fault, PRINT_DEFAULTS | dict(node.attributes)
        forward = given["is_forward"] or fault == "is-forward-ignored"
        phase = "forward" if forward and not backward else "backward"
        if given["print_phase"] not in ("both", phase) and fault != "phase-ignored":
            return ""
        counter = (node.outputs["y"], backward)
        key = {"ops-count-together": backward, "phases-count-together": counter[0]}.get(fault, counter)
        self.counts[key] += 1
        limited = given["first_n"] > 0 or (fault == "first-0-is-none" and given["first_n"] == 0)
        if limited and self.counts[key] > given["first_n"] + (fault == "first-n-off-by-one"):
            return ""
        if fault == "stale":
            tensor, self.last_shown[counter] = self.last_shown.get(counter, tensor), tensor.copy()
        return self.format(given, tensor)

    def format(self, given, tensor):
        fault, message = self.fault, given["message"]
        message = {
            "message-as-format": message.replace("{{", "{"),
            "message-as-printf": message.replace("%%", "%"),
            "message-one-line": message.partition("\n")[0],
            "message-ascii": message.encode("ascii", "replace").decode(),
            "message-escaped": message.replace("<", "&lt;"),
        }.get(fault, message)
        count = 20 if fault == "summarize-ignored" else given["summarize"]
        count = None if count < 0 or (count == 0 and fault == "summarize-0-is-all") else count
        shown = wide(tensor).T if fault == "column-major" else wide(tensor)
        shown = shown.astype(np.float32).astype(np.float64) if fault == "shown-through-float32" else shown
        lod = self.program.inputs[0].lod[: 1 if fault == "lod-first-level" else None]
        lines = {
            "name": "Variable: x",
            "message": f"  - message: {message}",
            "lod": f"  - lod: {lod}",
            "place": "  - place: cpu",
            "shape": f"  - shape: {tensor.shape[:: -1 if fault == 'shape-reversed' else 1]}",
            "layout": "  - layout: NCHW",
            "dtype": f"  - dtype: {dtype_name(tensor)}",
            "data": f"  - data: [{' '.join(map(repr, shown.ravel()[:count].tolist()))}]",
        }
        if fault == "lines-reordered":
            lines = {"shape": lines["shape"], **lines}
        hidden = [line for line, switch in SWITCHES.items() if not given.get(f"print_tensor_{switch}", True)]
        hidden = [line for line in hidden if fault != f"{line}-always"]
        hidden += [] if message or fault == "message-always" else ["message"]
        return "".join(f"{text}\n" for line, text in lines.items() if line not in hidden)

    def evaluate(self, node, values):
        """The output, and where the gradient passes."""
        x = values[node.inputs["x"]]
        if node.op == "ThresholdedRelu":
            alpha = np.float64(np.float32(node.attributes.get("alpha", 1.0)))
            alpha = np.trunc(alpha) if self.fault == "alpha-truncated" and x.dtype.kind in "iu" else alpha
            y = np.where(wide(x) > alpha, x, np.zeros_like(x))
            seen = wide(y if self.fault == "gradient-from-overwritten" and node.in_place else x)
            return y, seen >= alpha if self.fault == "gradient-at-alpha" else seen > alpha
        y, inside = x.copy(), np.ones(x.shape, bool)
        for name, beyond in (("min", np.less), ("max", np.greater)):
            if name in node.inputs:
                bound = values[node.inputs[name]]
                if self.fault == "takes-dtype-of-bounds":
                    y = y.astype(bound.dtype)
                outside = beyond(y, bound.astype(y.dtype))
                y = np.where(outside, bound.astype(y.dtype), y)
                ignored = self.fault == f"gradient-ignores-{name}"
                if not (ignored or (self.fault == "clip-gradient-from-overwritten" and node.in_place)):
                    inside &= ~outside
        return y, inside

    def gradient(self, passes, upstream, x, node, values):
        upstream = np.ones_like(upstream) if self.fault == "upstream-ignored" else upstream
        upstream = np.abs(upstream) if self.fault == "upstream-sign-lost" else upstream
        if node.op == "Clip" and "min" in node.inputs:
            share = {"half-at-bound": 0.5, "twice-at-bound": 2}.get(self.fault, 1)
            upstream = np.where(x == values[node.inputs["min"]], upstream * upstream.dtype.type(share), upstream)
        return np.where(passes, upstream, np.zeros_like(upstream))

    def __call__(self, inputs):
        program, fault = self.program, self.fault
        values = {constant.name: constant.array for constant in program.constants} | inputs
        read = {name for node in program.nodes for name in node.inputs.values()} | {y.name for y in program.outputs}
        records = []
        for node in program.nodes:
            buffer = values[node.inputs["x"]]
            x = buffer.copy()
            y, passes = self.evaluate(node, values)
            values[node.outputs["y"]] = y
            if (node.in_place and fault != "in-place-on-a-copy") or (fault == "always-in-place" and node.op != "Print"):
                written = slice(None, -1 if fault == "in-place-misses-last" else None)
                buffer.reshape(-1)[written] = y.reshape(-1)[written]
            if node.op == "Print" and not (fault == "dropped-if-unused" and node.outputs["y"] not in read):
                records.append(self.record(node, x))
        if program.gradient:
            upstream = inputs[program.gradient.upstream]
            values[program.outputs[-1].name] = self.gradient(passes, upstream, x, node, values)
            if node.op == "Print":
                records.append(self.record(node, x if fault == "backward-shows-value" else upstream, backward=True))
        self.write(records)
        lod = () if fault == "lod-lost" else program.inputs[0].lod
        return [WithLod(values[output.name], lod) for output in program.outputs]

    def write(self, records):
        if self.fault == "late":
            records, self.held_back = [self.held_back], "".join(records)
        changed = {
            "dropped": [],
            "doubled": records * 2,
            "reordered": records[::-1],
            "gradient-first": records[::-1] if self.program.gradient else records,
            "equal-ops-merged": list(dict.fromkeys(records)),
            "chatty": ["[info] tuning kernels: 3 of 7\n", *records, "[info] done\n"],
        }
        (sys.stderr if self.fault == "to-stderr" else sys.stdout).write("".join(changed.get(self.fault, records)))


class PlantedEffects(Adapter):
    defaults = {"fault": ""}
    mapping = str(Path(__file__).resolve().parents[2] / "backends/paddle/mapping.yaml")  # for its records
    extensions = (
        *("gradient", "in-place", "in-place-gradient", "integers", "vector-bounds", "mixed-dtypes"),
        *("print", "print-gradient", "lod"),
    )

    def environment(self):
        return Environment("numpy", np.__version__, "cpu")

    def compile(self, program):
        np.seterr(all="ignore")
        if self.options["fault"] == "while-compiling":
            print(Compiled(program, "").format(PRINT_DEFAULTS, np.zeros(3)), end="")
        return Compiled(program, self.options["fault"])
