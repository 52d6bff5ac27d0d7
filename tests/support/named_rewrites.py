"""The backend of misfused.py, with a name for most of its rewrites."""

from .misfused import Misfused, before_of

NEEDED = {
    ("Add", "Relu"): {"Tidy", "Activations"},
    ("Mul", "LeakyRelu"): {"Activations"},
    ("Abs", "Relu"): {"Activations"},
    ("Floor", "Sub"): {"AroundFloor"},
    ("Sub", "Abs"): {"Distance", "AroundFloor"},
}


class Named(Misfused):
    named_rewrites = ("Tidy", "Idle", "Activations", "Distance", "AroundFloor", "Last")
    umbrella_rewrites = {"AroundFloor": ["Floor"]}

    def rewrites(self, node, producers, program):
        before = before_of(node, producers)
        return NEEDED.get((before and before.op, node.op), set()).isdisjoint(program.rewrites_off)
