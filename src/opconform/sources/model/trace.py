"""Takes one set of inputs through a model, and keeps the operands that each node really gets."""

import math
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from onnx import ModelProto, NodeProto, checker, defs, helper, shape_inference

from opconform import dtypes
from opconform.adapter import Array, Constant, Node, Program, Value, dtype_name
from opconform.errors import InputError
from opconform.graph.attributes import tensor_proto
from opconform.graph.case import Case, Inputs
from opconform.graph.from_onnx import DEFAULT_DOMAIN, NodeReader
from opconform.graph.value_types import declared_shape, declared_type
from opconform.oracle.frame import InvalidOperands
from opconform.oracle.pointwise import Evaluated, Evaluator, Noise, Point
from opconform.sources.model.external_data import check_size
from opconform.sources.model.loading import Model, label_of, reads_of, value_info
from opconform.sources.model.spread import Passes, Spread
from opconform.sources.model.value_store import ValueStore
from opconform.spec.library import Library
from opconform.spec.parameter_shapes import misshapen_parameter

Borrow = Callable[[Case], list[Array] | None]
"""Gives what some backend returns for a node that has no spec, or None if none can run it."""

_FEW_OUTPUTS = 64  # elements
_ROUGH_PASSES, _ROUGH_PASSES_IF_SMALL = 4, 16
_SMALL_NODES, _SMALL_ELEMENTS = 200, 2**21


@dataclass(frozen=True)
class Step:
    """One node of the model."""

    name: str
    op: str
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    node: Node | None
    """None if the oracle cannot evaluate it."""
    why_unjudged: str = ""
    is_random: bool = False
    is_surely_right: bool = False
    """It reached no corner, and its traced outputs are correctly rounded. In float64 they need not be."""


@dataclass
class Trace:
    model: Model
    inputs: Inputs
    constants: dict[str, Constant]
    """The model's own, and the values that are computed from those alone."""
    values: ValueStore = field(default_factory=ValueStore)
    """Every other tensor, correctly rounded at each node."""
    containers: dict[str, Point] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    spreads: dict[str, Spread] = field(default_factory=dict)
    ideal: dict[str, Array] = field(default_factory=dict)
    """The model's outputs in the float64 pass."""
    unknown: dict[str, str] = field(default_factory=dict)
    """The values that are only samples, each with the reason."""
    first_open: str = ""
    """The reason for the first node whose answer these inputs leave open, such as one with an index out of range."""
    has_guesses: bool = False
    """No backend could run some node that has no spec, so its outputs are made up."""

    @property
    def outputs(self) -> list[str]:
        return [value.name for value in self.model.skeleton.graph.output]

    def tensor(self, name: str) -> Array:
        return self.constants[name].array if name in self.constants else self.values[name]

    def shape(self, name: str) -> tuple[int, ...]:
        return self.constants[name].array.shape if name in self.constants else self.values.shape(name)

    def operands(self, names: tuple[str, ...]) -> dict[str, Point]:
        return {name: self.containers[name] if name in self.containers else self.tensor(name) for name in names}

    def last_reads(self) -> Mapping[int, list[str]]:
        """By a node's place, the values that no later node reads."""
        last = {
            name: place
            for place, proto in enumerate(self.model.skeleton.graph.node)
            for name in (*reads_of(proto), *proto.output)
        }
        outputs, by_place = set(self.outputs), defaultdict[int, list[str]](list)
        for name, place in last.items():
            by_place[place] += [] if name in outputs else [name]
        return by_place

    def unspecified_case(self, place: int, reason: str, case_id: str = "node") -> Case:
        """A node that the oracle cannot evaluate, alone and as the user wrote it."""
        skeleton = self.model.skeleton
        proto = skeleton.graph.node[place]
        reads, writes = reads_of(proto), list(filter(None, proto.output))
        fed = {name: self.values[name] for name in reads if name in self.values and name not in self.constants}
        graph = helper.make_graph(
            [proto],
            "opconform",
            [value_info(name, array) for name, array in fed.items()],
            list(map(helper.make_empty_tensor_value_info, writes)),
            [tensor_proto(self.constants[name].array, name) for name in reads if name in self.constants],
        )
        alone = ModelProto(
            graph=graph,
            ir_version=max(skeleton.ir_version, 4),
            opset_import=skeleton.opset_import,
            functions=skeleton.functions,
        )
        inputs = tuple(Value(name, dtype_name(array), array.shape) for name, array in fed.items())
        outputs = tuple(Value(name, "", ()) for name in writes)
        program = Program(self.model.opset, inputs, (), (), outputs, onnx=alone.SerializeToString())
        dtype = inputs[0].dtype if inputs else "none"
        return Case(case_id, proto.op_type, dtype, program, (fed,), None, nodes=(label_of(proto),), opaque=reason)

    def stored_case(self) -> Case:
        """The model as it is stored, to learn whether a backend runs it."""
        model = self.model
        inputs = tuple(Value(name, dtype_name(array), array.shape) for name, array in self.inputs.items())
        program = Program(model.opset, inputs, (), (), tuple(Value(name, "", ()) for name in self.outputs))
        return Case("model", "model", "none", model.within(program), (self.inputs,), None, nodes=(), opaque="a trial")

    def rough_spreads(self, library: Library) -> dict[str, Spread]:
        """As `spreads`, for the least accurate backends that are still right. A few flipped roundings show here."""
        # A small model has few roundings that can flip, so it takes more passes to meet one.
        elements = sum(math.prod(self.values.shape(name)) for name in self.values)
        is_small = len(self.steps) <= _SMALL_NODES and elements <= _SMALL_ELEMENTS
        seeds = range(_ROUGH_PASSES_IF_SMALL if is_small else _ROUGH_PASSES)
        passes = Passes(library, [Noise(seed, rough=True) for seed in seeds])
        last_reads = self.last_reads()
        for place, step in enumerate(self.steps):
            if step.node and not step.is_random:
                passes.follow(step.node, self.operands(step.reads), self.operands(step.writes))
            passes.forget(last_reads[place])
        return {name: max(own, passes.spreads.get(name, own)) for name, own in self.spreads.items()}


def _refuse_if_invalid(case: Case, step: Step) -> None:
    """For a node that neither the oracle nor any backend takes. It may be an op of ONNX, wrongly used."""
    alone = ModelProto.FromString(case.program.onnx)
    (node,) = alone.graph.node
    if node.domain in DEFAULT_DOMAIN and defs.has(node.op_type, case.program.opset):
        try:
            shape_inference.infer_shapes(alone, check_type=True, strict_mode=True)
        except (shape_inference.InferenceError, checker.ValidationError, ValueError) as error:
            raise InputError(f"the {step.op} node '{step.name}' is not valid: {' '.join(str(error).split())}") from None


def _typical_passes(model: Model) -> int:
    """A root mean square over many roundings and many elements hardly changes from one pass to the next.

    That of a quantised model does, with the few roundings that flip.
    """
    stored = {dtype_name(constant.array) for constant in model.constants.values()}
    if not stored.isdisjoint(("int8", "uint8", *dtypes.NARROW)):
        return 3
    shapes = [declared_shape(value.type) or () for value in model.skeleton.graph.output]
    fewest = min(math.prod(size for size in shape if isinstance(size, int)) for shape in shapes)
    is_large = sum(constant.array.size for constant in model.constants.values()) > _SMALL_ELEMENTS
    return 1 if is_large and fewest > _FEW_OUTPUTS else 2


class _Tracer:
    def __init__(self, model: Model, inputs: Inputs, library: Library, borrow: Borrow, is_strict: bool) -> None:
        constants = {name: constant for name, constant in model.constants.items() if name not in inputs}
        self.trace, self._borrow, self._is_strict = Trace(model, inputs, constants), borrow, is_strict
        for name, array in inputs.items():
            self.trace.values.add(name, array)
        given = {name: constant.array for name, constant in constants.items()} | dict(inputs)
        self._reader = NodeReader(ChainMap({name: dtype_name(a) for name, a in given.items()}), model.opset, library)
        self._library, self._rounded = library, Evaluator(library)
        self._passes = Passes(library, [Noise(seed) for seed in range(1, _typical_passes(model) + 1)])
        graph = model.skeleton.graph
        self._declared = {value.name: value.type for value in (*graph.value_info, *graph.output)}
        self._names: set[str] = set()

    def traced(self) -> Trace:
        trace, last_reads = self.trace, self.trace.last_reads()
        for place, proto in enumerate(trace.model.skeleton.graph.node):
            trace.steps.append(self._step(place, proto))
            self._passes.forget(last_reads[place])
        tensors = [name for name in trace.outputs if name not in trace.containers]
        self._passes.measure({name: trace.tensor(name) for name in tensors if name not in self._passes.spreads})
        trace.spreads = self._passes.spreads
        trace.ideal = {name: self._passes.ideal(name, trace.tensor(name)) for name in tensors}
        return trace

    def _read(self, proto: NodeProto) -> Node:
        node = self._reader.read_one(proto)
        while self._reader.constants:  # stand-ins for operands of which only the dtype is read
            constant = self._reader.constants.pop()
            self.trace.constants[constant.name] = constant
        # A runtime may refuse two nodes of one name, and that would not be the fault of either.
        name = "" if proto.name in self._names else proto.name
        self._names.add(name)
        return replace(node, name=name)

    def _step(self, place: int, proto: NodeProto) -> Step:
        trace, name = self.trace, label_of(proto)
        step = Step(name, proto.op_type, tuple(reads_of(proto)), tuple(filter(None, proto.output)), None)
        inherited = next((trace.unknown[read] for read in step.reads if read in trace.unknown), "")
        try:
            node = self._read(proto)
        except ValueError as error:
            where = f" of the domain {proto.domain}" if proto.domain else ""
            return self._unspecified(place, step, f"{proto.op_type}{where}: {error}")
        operands = trace.operands(tuple(node.reads))
        try:
            self._check_parameters(node, operands)
            evaluated = self._rounded.evaluate(node, operands)
        except ValueError as error:
            if "the limit of" in str(error):
                raise InputError(f"the {step.op} node '{name}' is too large for these inputs: {error}") from None
            if isinstance(error, InvalidOperands) and not inherited:
                return self._invalid(place, step, error)
            return self._unspecified(place, step, f"{step.op} cannot be evaluated on its operands: {error}")
        self._keep(node, operands, evaluated)
        if corner := evaluated.open_corner:
            inherited = inherited or f"the {step.op} node '{name}' has no one answer on these inputs ({corner})"
            trace.first_open = trace.first_open or inherited
        if inherited:
            trace.unknown |= dict.fromkeys(step.writes, inherited)
        is_right = evaluated.scope is not None and "float64" not in node.types.values()
        return replace(
            step, reads=tuple(node.reads), node=node, is_random=evaluated.is_random, is_surely_right=is_right
        )

    def _check_parameters(self, node: Node, operands: Mapping[str, Point]) -> None:
        """A routine checks its own, and some take a single element in any rank."""
        spec = self._library[node.op]
        if spec.file.meaning and (found := misshapen_parameter(spec, node, operands)) and not found.is_understood:
            raise InvalidOperands(str(found))

    def _keep(self, node: Node, operands: Mapping[str, Point], evaluated: Evaluated) -> None:
        trace = self.trace
        is_folded = trace.constants.keys() >= operands.keys() and not (evaluated.is_random or evaluated.open_corner)
        for name, value in evaluated.values.items():
            if not isinstance(value, np.ndarray):
                trace.containers[name] = value
            elif is_folded:
                trace.constants[name] = Constant(name, np.asarray(value, order="C"))
            else:
                trace.values.add(name, value)
        # One rounding of some weights is not worth three more copies of them in float64.
        is_heavy = is_folded and sum(np.size(value) for value in evaluated.values.values()) > _SMALL_ELEMENTS  # type: ignore[arg-type,misc]
        if evaluated.is_random or is_heavy:
            self._passes.measure(evaluated.values)
        else:
            self._passes.follow(node, operands, evaluated.values, evaluated)

    def _invalid(self, place: int, step: Step, error: InvalidOperands) -> Step:
        """Exporters write what one runtime takes. If a backend runs the node or the model, the rest is still judged."""
        trace, words = self.trace, f"the {step.op} node '{step.name}' is not valid on these inputs: {error}"
        if self._is_strict or not any(map(self._borrow, (trace.unspecified_case(place, words), trace.stored_case()))):
            raise InputError(words)
        trace.first_open = trace.first_open or words
        return self._unspecified(
            place, step, f"by ONNX's text it is not valid on its operands: {error}", is_valid=False
        )

    def _unspecified(self, place: int, step: Step, reason: str, *, is_valid: bool = True) -> Step:
        """Its outputs only serve as operands for the nodes after it, so any backend's will do, or else a guess."""
        trace = self.trace
        arrays = self._borrow(case := trace.unspecified_case(place, reason))
        if arrays is None:
            if is_valid and not trace.has_guesses:
                _refuse_if_invalid(case, step)
            arrays, trace.has_guesses = list(self._guesses(step)), True
            reason += ". No backend ran it, so the nodes after it get made-up operands"
        for name, array in zip(step.writes, arrays, strict=True):
            trace.values.add(name, array)
            self._reader.dtypes[name] = dtype_name(array)
            trace.unknown[name] = f"the {step.op} node '{step.name}' cannot be judged"
        self._passes.measure(dict(zip(step.writes, arrays, strict=True)))
        return replace(step, why_unjudged=reason)

    def _guesses(self, step: Step) -> Iterator[Array]:
        """As the model declares each output, and otherwise like the first input."""
        tensors = [name for name in step.reads if name not in self.trace.containers]
        like = self.trace.tensor(tensors[0]) if tensors else np.ones((), np.float32)
        for name in step.writes:
            try:
                dtype = declared_type(self._declared[name])
                declared = declared_shape(self._declared[name])
                own = like.shape if declared is None else declared
                sizes = (*like.shape, *(1,) * len(own))
                shape = [size if isinstance(size, int) else sizes[axis] for axis, size in enumerate(own)]
                check_size(name, shape, 2**24)
                values = np.random.default_rng(0).uniform(0.5, 1, shape) if dtype in dtypes.FLOATS else np.zeros(shape)
                yield np.asarray(values).astype(dtypes.storage(dtype))
            except (KeyError, ValueError, TypeError):
                yield like


def trace_of(model: Model, inputs: Inputs, library: Library, borrow: Borrow, *, strict: bool = False) -> Trace:
    """Raises InputError if a node passes a limit or is not valid. Unless `strict`, a backend may vouch for it."""
    return _Tracer(model, inputs, library, borrow, strict).traced()
