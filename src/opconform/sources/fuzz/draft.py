"""A graph while it is being made. Each node is evaluated as it is added, and turned away if it is not plainly valid."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, Constant, Node, Program, Value, dtype_name
from opconform.errors import InputError
from opconform.oracle.pointwise import Evaluator, Point
from opconform.sources.fuzz.chance import Chance
from opconform.sources.fuzz.values import is_modest, is_ordinary, is_small
from opconform.spec import numbers
from opconform.spec.library import Library
from opconform.spec.parameter_shapes import has_misshapen_parameter
from opconform.spec.sizing import is_sized_by

_CONSTANT_NODES_OF_ANY_DTYPE = 13  # the opset


class Misfit(Exception):
    """What was tried makes no valid node, or no useful one. The caller tries something else."""


@dataclass(frozen=True, eq=False)
class Leaf:
    """A tensor that no node makes. It joins the graph with the first node that reads it."""

    array: Array
    form: str
    """`fed`, `constant` or `node`."""


IsPlain = Callable[[Node, Mapping[str, Array]], bool]
Operand = str | Leaf
"""The name of one of the graph's values, or a new tensor."""


def _stored(values: Array, dtype: str) -> Array:
    """With no more bits than float32 has, so that no choice depends on the last bit of a processor's `exp`."""
    return numbers.narrow(values.astype(np.float32).astype(np.float64) if dtype == "float64" else values, dtype)


class Draft:
    def __init__(self, library: Library, opset: int, chance: Chance, is_plain: IsPlain | None) -> None:
        """With `is_plain`, it takes no unusual node."""
        self.library, self.opset, self.chance, self.is_plain = library, opset, chance, is_plain
        self.nodes: list[Node] = []
        self.values: dict[str, Point] = {}
        self.leaves: dict[str, Leaf] = {}
        self.producers: dict[str, Node] = {}
        """Of each tensor that a node makes."""
        self.unread: list[str] = []
        """Those of them that no node reads."""
        self.exposed: list[str] = []
        """Those that are outputs even if a node reads them."""
        self._unsized: set[str] = set()
        """The values whose sizes are not known before the run."""
        self._evaluator = Evaluator(library, _stored)

    def array(self, operand: Operand) -> Array:
        value = operand.array if isinstance(operand, Leaf) else self.values[operand]
        if not isinstance(value, np.ndarray):
            raise Misfit
        return value

    def is_constant(self, operand: Operand) -> bool:
        leaf = operand if isinstance(operand, Leaf) else self.leaves.get(operand)
        return leaf is not None and leaf.form != "fed"

    def leaf(self, array: Array, *, constant: bool) -> Leaf:
        dtype = dtype_name(array)
        fits_a_node = dtype in (dtypes.USUAL if self.opset >= _CONSTANT_NODES_OF_ANY_DTYPE else ("float32",))
        return Leaf(
            array, "fed" if not constant else "node" if fits_a_node and self.chance.happens(0.15) else "constant"
        )

    def add(self, node: Node, operands: Mapping[str, Operand], *, picky: bool = True) -> Node:
        """`node` gives all but the names of its values. If `picky`, a result that shows little is mostly refused."""
        new: dict[str, Leaf] = {}
        inputs = {role: self._named(operand, new) for role, operand in operands.items()}
        number = len(self.nodes)
        outputs = {role: f"y{number}_{place}" if place else f"y{number}" for place, role in enumerate(node.outputs)}
        return self.add_named(replace(node, inputs=inputs, outputs=outputs), new, picky=picky, guessed=True)

    def _named(self, operand: Operand, new: dict[str, Leaf]) -> str:
        if isinstance(operand, str):
            return operand
        known = self.leaves | new
        name = next((name for name, leaf in known.items() if leaf is operand), None)
        if name is None:
            is_fed = operand.form == "fed"
            name = f"{'x' if is_fed else 'c'}{sum((leaf.form == 'fed') == is_fed for leaf in known.values())}"
            new[name] = operand
        return name

    def add_named(self, node: Node, new: Mapping[str, Leaf], *, picky: bool = False, guessed: bool = False) -> Node:
        """A `guessed` node must keep clear of corners with rival definitions, where validity is in doubt too."""
        values = self.values | {name: leaf.array for name, leaf in new.items()}
        if not values.keys().isdisjoint(node.outputs.values()) or not self.values.keys().isdisjoint(new):
            raise Misfit
        given = {role: value for role, name in node.inputs.items() if isinstance(value := values[name], np.ndarray)}
        if self.is_plain and not self.is_plain(node, given):
            raise Misfit
        spec = self.library[node.op]
        if has_misshapen_parameter(spec, node, values):
            raise Misfit
        varying = [role for role, name in node.inputs.items() if not self.is_constant(new.get(name, name))]
        sizing = [role for role in varying if any(is_sized_by(spec, out, frozenset([role])) for out in node.outputs)]
        if not all(is_modest(given[role]) for role in sizing if role in given):
            raise Misfit
        try:
            made = self._evaluator.evaluate(node, values)
        except (ValueError, InputError):
            raise Misfit from None
        tensors = {name: value for name, value in made.values.items() if isinstance(value, np.ndarray)}
        if made.open_corner or made.is_random or made.may_refuse or (guessed and made.is_disputed and spec.general):
            raise Misfit
        if not all(is_small(array.shape) and is_ordinary(array) for array in tensors.values()):
            raise Misfit
        if picky and self._shows_little(given, tensors):
            raise Misfit
        self.values = values | made.values
        self.leaves |= new
        self.producers |= dict.fromkeys(tensors, node)
        reads = node.reads
        self.unread = [*(name for name in self.unread if name not in reads), *tensors]
        if sizing or not spec.file.meaning or not self._unsized.isdisjoint(reads):
            self._unsized.update(made.values)
        self.nodes.append(node)
        return node

    def _shows_little(self, operands: Mapping[str, Array], tensors: Mapping[str, Array]) -> bool:
        """An empty or a uniform result hides what went before it."""
        result = next(iter(tensors.values()), None)
        if result is None or result.size == 1:
            return False
        if not result.size:
            was_empty = any(not array.size for array in operands.values())
            return not was_empty and self.chance.happens(0.9)
        return bool((result == result.flat[0]).all()) and self.chance.happens(0.7)

    def finished(self) -> tuple[Program, dict[str, Array]]:
        """With its inputs. Some graphs declare sizes by name, since optimisers treat those apart."""
        chance = self.chance
        fed = {name: leaf.array for name, leaf in self.leaves.items() if leaf.form == "fed"}
        sizes = sorted({size for array in fed.values() for size in array.shape if size})
        named: dict[int, int | str] = (
            {size: f"n{size}" for size in sizes if chance.happens(0.6)} if chance.happens(0.12) else {}
        )
        names = list(dict.fromkeys([*filter(self._is_wanted, self.unread), *self.exposed]))
        exposure = 0.4 if chance.happens(0.22) else 0
        names += [name for name in self.producers if name not in names and chance.happens(exposure)]

        def output(name: str) -> Value:
            array = self.array(name)
            unknown = tuple(f"{name}_size{axis}" for axis in range(array.ndim))
            return Value(name, dtype_name(array), unknown if named or name in self._unsized else array.shape)

        program = Program(
            self.opset,
            tuple(Value(name, dtype_name(a), tuple(named.get(n) or n for n in a.shape)) for name, a in fed.items()),
            tuple(
                Constant(name, leaf.array, leaf.form == "node") for name, leaf in self.leaves.items() if name not in fed
            ),
            tuple(self.nodes),
            tuple(map(output, names)),
            {str(name): (size, size) for size, name in named.items()},
        )
        return program, fed

    def _is_wanted(self, name: str) -> bool:
        """A node's later outputs are sometimes left with no reader at all."""
        return name == next(iter(self.producers[name].outputs.values())) or self.chance.happens(0.75)
