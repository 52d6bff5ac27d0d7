"""One node as a routine sees it, and the rules and corners of its spec."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from opconform import limits
from opconform.adapter import Array, Node, Port, Subgraph
from opconform.oracle.containers import Held, Tensor, as_tensor
from opconform.oracle.frame import InvalidOperands
from opconform.spec.spec import Spec, as_operand

RunBody = Callable[[Subgraph, Sequence[Held | None]], list[Held]]


class TooManyTrips(ValueError):
    def __init__(self) -> None:
        super().__init__(f"its bodies run more often than the limit of {limits.BODY_RUNS:,} times")


class Budget:
    """Counts the runs of all the bodies in a graph."""

    def __init__(self) -> None:
        self._left = limits.BODY_RUNS

    def spend(self) -> None:
        self._left -= 1
        if self._left < 0:
            raise TooManyTrips


@dataclass
class Call:
    inputs: Sequence[Held | None]
    """In ONNX's order, with None for one that is left out."""
    attributes: Mapping[str, Any]
    """With their defaults."""
    run: RunBody
    """Evaluates a body on these inputs, in the node's scope."""
    undecided: bool = False
    """Rounding or an undefined result left open which way the routine goes. It followed one, as a sample."""

    @staticmethod
    def of(spec: Spec, node: Node, given: Mapping[str, Held], run: RunBody) -> "Call":
        declared = spec.inputs(node.version)
        fixed = len(declared) - len(spec.variadic_inputs)
        names = list(islice(declared, fixed))
        names += [name for name in given if name not in names]
        lacking = [name for name in islice(declared, fixed + 1) if not declared[name].optional and name not in given]
        lacking += [
            name
            for name, wanted in spec.attributes(node.version).items()
            if wanted.required and name not in node.attributes
        ]
        if lacking:
            raise InvalidOperands(f"{spec.op} requires {lacking[0]}")
        inputs = [given.get(name) for name in names]
        return Call(inputs, spec.attribute_operands(node.version, node.types, node.attributes), run)

    def input(self, place: int) -> Held | None:
        return self.inputs[place] if place < len(self.inputs) else None

    def flags(self, name: str, count: int) -> Sequence[int]:
        """A list attribute with an item for each of `count` tensors, which is 0 by default."""
        flags: Sequence[int] = self.attributes[name] or (0,) * count
        if len(flags) != count:
            raise InvalidOperands(f"'{name}' must have {count} items, not {len(flags)}")
        return flags

    def steering(self, held: Held | None, role: str) -> Array:
        """The values of a tensor that decides what the routine does."""
        tensor = as_tensor(held, role)
        self.undecided |= tensor.certain() is None
        return tensor.answers[0].value

    def number(self, held: Held | None, role: str) -> int:
        if (array := self.steering(held, role)).size != 1:
            raise InvalidOperands(f"{role} must have one element, not {array.size}")
        return int(array.item())


def refusable(spec: Spec, node: Node, given: Mapping[str, Held]) -> bool:
    """Whether the node reaches a corner. Raises InvalidOperands if it breaks a rule under `requires`."""
    known = {**node.types, **spec.attribute_operands(node.version, node.types, node.attributes), **given}
    known["version"] = node.version

    def lookup(name: str) -> Any:
        value = known.get(name)
        if isinstance(value, Held | Port | Subgraph):
            # Of what is no tensor, a condition can only ask whether it is present.
            value = value.answers[0].value if isinstance(value, Tensor) else np.asarray(True)
        return as_operand(value)

    for rule, condition in spec.file.requires.items():
        if not condition.condition(lookup).all():
            raise InvalidOperands(f"{spec.op} requires that {rule}")
    corners = [corner for corner in spec.file.corners.values() if corner.applies_to(node.version)]
    return any(corner.may_refuse and corner.when.condition(lookup).any() for corner in corners)
