"""Cuts parts out of a traced model, each as a case of its own on the operands that it really gets."""

import hashlib
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from opconform import dtypes, limits
from opconform.adapter import Array, Node, Program, Value, dtype_name
from opconform.graph.case import Case
from opconform.sources.model.free_sizes import compiled_shapes
from opconform.sources.model.slabs import slabs_of
from opconform.sources.model.spread import Spread
from opconform.sources.model.trace import Trace
from opconform.spec.library import Library
from opconform.spec.sizing import is_sized_by

WHOLE, SEVERAL = "model", "graph"
"""What stands for the op in the result of the whole model, and in that of several nodes."""
_LONGEST_SLUG = 100
_WORTH_THINNING = 256  # elements


class Thinning(NamedTuple):
    """Most elements of a sum's operands are made 0. Zeros add exactly, so the sum's bound is then much tighter."""

    of_constants: bool
    one_in: int

    def __str__(self) -> str:
        return f"one-{'weight' if self.of_constants else 'input'}-in-{self.one_in}"

    def apply(self, array: Array, *, is_constant: bool) -> Array:
        is_large = array.ndim > 1 and array.size >= _WORTH_THINNING
        if is_constant != self.of_constants or not is_large or dtype_name(array) not in dtypes.GROUPS["floats"]:
            return array
        kept = np.random.default_rng(0).integers(self.one_in, size=array.shape) == 0
        return np.where(kept, array, np.zeros((), array.dtype))


def _slugs(names: Iterable[str]) -> list[str]:
    """Names that need no quoting in a shell, all different."""
    slugs, uses = [], Counter[str]()
    for name in names:
        slug = re.sub(r"[^A-Za-z0-9_-]+", ".", name).strip(".")[-_LONGEST_SLUG:] or "unnamed"
        uses[slug] += 1
        slugs.append(slug if uses[slug] == 1 else f"{slug}..{uses[slug]}")
    return slugs


class Parts:
    """Nodes are known by their places in the trace's steps."""

    def __init__(self, trace: Trace, library: Library, suffix: str = "") -> None:
        """`suffix` ends each id, and tells one set of inputs from another."""
        self.trace, self.library, self.steps, self._suffix = trace, library, trace.steps, suffix
        self._slugs, self._outputs = _slugs(step.name for step in self.steps), set(trace.outputs)
        self.producers = {name: place for place, step in enumerate(self.steps) for name in step.writes}
        self._readers: dict[str, list[int]] = defaultdict(list)
        for place, step in enumerate(self.steps):
            for name in step.reads:
                self._readers[name].append(place)

    def before(self, place: int) -> list[int]:
        return list(dict.fromkeys(self.producers[name] for name in self.steps[place].reads if name in self.producers))

    def after(self, place: int) -> list[int]:
        return list(dict.fromkeys(other for name in self.steps[place].writes for other in self._readers.get(name, ())))

    def leaves_the_model(self, place: int) -> bool:
        return not self._outputs.isdisjoint(self.steps[place].writes)

    def ancestors(self, roots: Iterable[int]) -> list[int]:
        """With the roots, and the nearest first."""
        order = list(dict.fromkeys(roots))
        seen = set(order)
        for place in order:
            order += (new := [other for other in self.before(place) if other not in seen])
            seen.update(new)
        return order

    def neighbours(self, root: int, most: int) -> list[int]:
        """With the root, and the nearest first, whichever way the values between them flow."""
        order = [root]
        for place in order:
            if len(order) < most:
                order += [other for other in (*self.before(place), *self.after(place)) if other not in order][:most]
        return order

    def closed(self, places: Iterable[int]) -> tuple[int, ...]:
        """With every node to which one of them passes a sequence or an optional, since a case has only tensors."""
        found = list(places)
        seen = set(found)
        for place in found if self.trace.containers else ():
            for name in self.trace.containers.keys() & {*self.steps[place].reads, *self.steps[place].writes}:
                found += (new := [o for o in (self.producers[name], *self._readers.get(name, ())) if o not in seen])
                seen.update(new)
        return tuple(sorted(seen))

    def is_plain(self, place: int) -> bool:
        """Whether the oracle can evaluate it, and it has one answer and only tensors."""
        step = self.steps[place]
        return bool(step.node) and not step.is_random and self.closed([place]) == (place,)

    def is_contraction(self, place: int) -> bool:
        return bool(self.steps[place].node) and "contract" in self.library[self.steps[place].op].functions_used

    def is_sum(self, place: int) -> bool:
        return bool(self.steps[place].node) and self.library[self.steps[place].op].is_a_sum

    def names(self, places: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.steps[place].name for place in places)

    @cached_property
    def rough_spreads(self) -> dict[str, Spread]:
        return self.trace.rough_spreads(self.library)

    @cached_property
    def _compiled_shapes(self) -> dict[str, tuple[int | str, ...]]:
        return compiled_shapes(self.trace)

    @property
    def has_free_sizes(self) -> bool:
        return any(shape != self.trace.values.shape(name) for name, shape in self._compiled_shapes.items())

    def case_id(self, places: tuple[int, ...] | None) -> str:
        """For None, that of the whole model. It follows the nodes' names, and so outlasts a change elsewhere."""
        if places is None:
            return f"model{self._suffix}"
        if len(places) == 1:
            return f"node/{self._slugs[places[0]]}{self._suffix}"
        digest = hashlib.sha256(" ".join(self._slugs[place] for place in places).encode()).hexdigest()[:6]
        return f"nodes/{self._slugs[places[-1]]}/{len(places)}-{digest}{self._suffix}"

    def _dtype(self, name: str) -> str:
        trace = self.trace
        return dtype_name(
            trace.constants[name].array if name in trace.constants else np.empty(0, trace.values.dtype(name))
        )

    def _taken(self, places: Collection[int]) -> list[str]:
        """The tensors that the part reads, and does not make."""
        made = {name for place in places for name in self.steps[place].writes}
        names = (name for place in places for name in self.steps[place].reads)
        return [name for name in dict.fromkeys(names) if name not in made and name not in self.trace.containers]

    def _given(self, places: Collection[int]) -> list[str]:
        """The tensors that the part gives. One that it reads itself stays inside, where a fusion can remove it."""
        read = {name for place in places for name in self.steps[place].reads}
        given = []
        for place in places:
            writes = [name for name in self.steps[place].writes if name not in self.trace.containers]
            used = [name for name in writes if name in self._readers or name in self._outputs]
            offered = used if used and len(places) > 1 else writes
            given += [name for name in offered if name not in read or name in self._outputs]
        return given

    def elements(self, places: Collection[int]) -> int:
        return sum(math.prod(self.trace.shape(name)) for name in self._taken(places))

    def elements_given(self, place: int) -> int:
        return sum(math.prod(self.trace.shape(name)) for name in self._given([place]))

    def constant_bytes(self, places: Collection[int]) -> int:
        return sum(
            self.trace.constants[name].array.nbytes for name in self._taken(places) if name in self.trace.constants
        )

    def dtype(self, places: Collection[int] | None) -> str:
        names = self.trace.outputs if places is None else self._given(places)
        return next((self._dtype(name) for name in names if name not in self.trace.containers), "none")

    def why_uncuttable(self, places: Collection[int]) -> str:
        """Empty if the nodes can be a case that the oracle judges."""
        for step in (self.steps[place] for place in places if self.steps[place].node is None):
            return step.why_unjudged if len(places) == 1 else f"it shares a sequence with '{step.name}'"
        if not self._given(places):
            return "it gives no tensor"
        if self.constant_bytes(places) > limits.ONNX_BYTES:
            return "its weights are too large for a model of its own, which holds at most 2 GB"
        return ""

    def _nodes(self, places: Iterable[int]) -> tuple[Node, ...]:
        return tuple(node for place in places if (node := self.steps[place].node))

    def _is_sized_by_values(self, node: Node, constants: Collection[str]) -> bool:
        spec = self.library[node.op]
        varying = frozenset(operand for operand, name in node.inputs.items() if name not in constants)
        return not spec.file.meaning or any(is_sized_by(spec, output, varying) for output in node.outputs)

    def case(self, places: tuple[int, ...], thinning: Thinning | None = None, *, free: bool = False) -> Case:
        """An initializer stays one, because runtimes prepack and fold constants. So do all the names.

        With `free`, a size that is open when the whole model is compiled is open here too.
        """
        trace, taken = self.trace, self._taken(places)
        constants = {name: trace.constants[name] for name in taken if name in trace.constants}
        fed = {name: trace.values[name] for name in taken if name not in constants}
        if thinning:
            constants = {n: replace(c, array=thinning.apply(c.array, is_constant=True)) for n, c in constants.items()}
            fed = {name: thinning.apply(array, is_constant=False) for name, array in fed.items()}
        nodes = self._nodes(places)
        unsized: set[str] = set()
        for node in nodes:
            if not unsized.isdisjoint(node.reads) or self._is_sized_by_values(node, constants):
                unsized.update(node.outputs.values())
        outputs = []
        for number, name in enumerate(self._given(places)):
            shape = self._compiled_shapes[name] if free and name in trace.values else self.trace.shape(name)
            sizes = (
                f"size_{number}_{axis}" if name in unsized or isinstance(size, str) else size
                for axis, size in enumerate(shape)
            )
            outputs.append(Value(name, self._dtype(name), tuple(sizes)))
        inputs = tuple(replace(v, shape=self._compiled_shapes[v.name]) if free else v for v in _declared(fed))
        dimensions = {
            size: (own, own)
            for value in inputs
            for size, own in zip(value.shape, fed[value.name].shape, strict=True)
            if isinstance(size, str)
        }
        program = Program(trace.model.opset, inputs, tuple(constants.values()), nodes, tuple(outputs), dimensions)
        op, tested = (nodes[0].op, 0) if len(nodes) == 1 else (SEVERAL, None)
        case_id = "/".join([self.case_id(places), *([str(thinning)] if thinning else []), *["free-sizes"] * free])
        return Case(case_id, op, outputs[0].dtype, program, (fed,), tested, nodes=self.names(places))

    def traced_case(self, places: tuple[int, ...], *, free: bool = False) -> Case:
        """As `case`, with what the trace knows that makes it cheaper to judge."""
        case, steps = self.case(places, free=free), [self.steps[place] for place in places]
        outputs = [value.name for value in case.program.outputs]
        if all(step.is_surely_right for step in steps):
            case.traced.update({name: self.trace.tensor(name) for step in steps for name in step.writes})
            case.traced.update({own.name: own.array for own in case.program.constants} | dict(case.runs[0]))
        if all(map(self.is_plain, places)) and not any(node.bodies for node in case.program.nodes):
            case.slabs.extend(slabs_of(self.trace, self.library, steps, outputs))
        return case

    def unjudged_case(self, places: tuple[int, ...], reason: str) -> Case:
        """For nodes that `why_uncuttable` has a reason for."""
        if len(places) == 1 and self.steps[places[0]].node is None:
            return self.trace.unspecified_case(places[0], reason, self.case_id(places))
        return self._unsent(places, reason)

    def _unsent(self, places: tuple[int, ...] | None, reason: str) -> Case:
        op = WHOLE if places is None else self.steps[places[0]].op if len(places) == 1 else SEVERAL
        program, names = Program(self.trace.model.opset, (), (), (), ()), self.names(places or ())
        return Case(self.case_id(places), op, self.dtype(places), program, (), None, nodes=names, opaque=reason)

    def whole_case(self) -> Case:
        """The user's own bytes, unless random nodes must become inputs so that the answer can be known."""
        trace, model = self.trace, self.trace.model
        declared = [
            value.type.HasField("tensor_type") or not value.HasField("type") for value in model.skeleton.graph.output
        ]
        if not (all(declared) and trace.containers.keys().isdisjoint(trace.outputs)):
            return self._unsent(None, "one of its outputs is no tensor")
        drawn = {name: trace.values[name] for step in self.steps if step.is_random for name in step.writes}
        content = model.with_values_fed(drawn) if drawn else model.content
        if drawn and not content:
            return self._unsent(None, "it is over 2 GB, so its random nodes cannot be made inputs")
        fed = {**trace.inputs, **drawn}
        outputs = tuple(Value(name, self._dtype(name), self.trace.shape(name)) for name in trace.outputs)
        program = Program(model.opset, _declared(fed), (), (), outputs, onnx=content)
        if not content:
            program = model.within(program)
        elif all(step.node for step in self.steps):
            places = [place for place, step in enumerate(self.steps) if not step.is_random]
            held = dict.fromkeys(
                [*self._taken(places), *(name for name in trace.outputs if name not in self.producers)]
            )
            constants = tuple(trace.constants[name] for name in held if name in trace.constants)
            program = replace(program, constants=constants, nodes=self._nodes(places))
        reason = "intervals say nothing of a whole model"
        return Case(self.case_id(None), WHOLE, self.dtype(None), program, (fed,), None, nodes=(), opaque=reason)


def _declared(arrays: Mapping[str, Array]) -> tuple[Value, ...]:
    return tuple(Value(name, dtype_name(array), array.shape) for name, array in arrays.items())
