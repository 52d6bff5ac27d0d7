"""Takes a sketch through the specs once. That tells whether it is valid, and gives its case."""

import pickle
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from opconform import dtypes, limits
from opconform.adapter import Array, Constant, Node, Program, Value, dtype_name
from opconform.graph.case import Case
from opconform.graph.from_onnx import NodeReader
from opconform.graph.onnx_model import checkers_objection, node_proto
from opconform.oracle.pointwise import Evaluated, Evaluator, Point
from opconform.sources.patterns.sketch import InvalidSketch, Sketch, Tensor, site
from opconform.spec import numbers
from opconform.spec.library import Library
from opconform.spec.parameter_shapes import misshapen_parameter
from opconform.spec.sizing import is_sized_by
from opconform.spec.spec import Spec

_REMEMBERED_STEPS = 512
_REMEMBERED_ELEMENTS = 4_096


@dataclass(frozen=True, eq=False)
class Traced:
    sketch: Sketch
    """Valid, and with the types of its nodes as they are now."""
    library: Library
    values: Mapping[str, Point]
    """Every value of the graph, each node's result rounded to its dtype."""
    open_corner: str
    """Why some node has no one answer on this data, if so."""

    def spec(self, node: Node) -> Spec:
        return self.library[node.op]

    @cached_property
    def arrays(self) -> dict[str, Array]:
        """The values that are tensors."""
        return {name: value for name, value in self.values.items() if isinstance(value, np.ndarray)}

    @cached_property
    def is_finite(self) -> bool:
        floats = (array for array in self.arrays.values() if dtype_name(array) in dtypes.FLOATS)
        return all(np.isfinite(numbers.widen(array)).all() for array in floats)

    def case(self, case_id: str, op: str) -> Case:
        sketch, arrays, unsized = self.sketch, self.arrays, self._unsized()
        fed = {name: tensor for name, tensor in sketch.read_tensors.items() if tensor.form == "fed"}
        # Open axes of one size share a name, as they do in an exported model.
        sizes = {f"n{t.shape[axis]}": t.shape[axis] for t in fed.values() for axis in t.dynamic}
        inputs = [
            Value(name, t.dtype, tuple(f"n{size}" if axis in t.dynamic else size for axis, size in enumerate(t.shape)))
            for name, t in fed.items()
        ]
        outputs = [
            Value(
                name,
                dtype_name(arrays[name]),
                tuple(f"{name}_{axis}" if name in unsized else size for axis, size in enumerate(arrays[name].shape)),
            )
            for name in sketch.outputs
        ]
        constants = [
            Constant(name, arrays[name], in_node=tensor.form == "node")
            for name, tensor in sketch.read_tensors.items()
            if name not in fed
        ]
        dimensions = {name: (size, size) for name, size in sizes.items()}
        program = Program(sketch.opset, tuple(inputs), tuple(constants), sketch.nodes, tuple(outputs), dimensions)
        return Case(case_id, op, sketch.dtype, program, ({name: arrays[name] for name in fed},), tested=None)

    def check_with_onnx(self) -> None:
        """ONNX's checker and its shape inference know rules that no spec needs, and have the last word on a shape."""
        if objection := checkers_objection(self.case("", "").program, self.library):
            raise InvalidSketch(f"ONNX's checker refuses it: {objection}")

    def _unsized(self) -> set[str]:
        """The values whose sizes the model does not know, and must not give away."""
        tensors = self.sketch.read_tensors
        fed = {name for name, tensor in tensors.items() if tensor.form == "fed"}
        unsized = {name for name in fed if tensors[name].dynamic}
        for node in self.sketch.nodes:
            spec, operands = self.spec(node), frozenset(key for key, name in node.inputs.items() if name in fed)
            is_open = spec.file.routine and not spec.file.meaning
            is_open = is_open or not unsized.isdisjoint(node.reads) or not operands.isdisjoint(spec.list_inputs)
            unsized.update(name for key, name in node.outputs.items() if is_open or is_sized_by(spec, key, operands))
            fed.update(() if fed.isdisjoint(node.reads) else node.outputs.values())
        return unsized


def _check_shapes(spec: Spec, node: Node, values: Mapping[str, Point]) -> None:
    """What a spec declares of its inputs' shapes, and its meaning takes for granted."""
    shapes = {key: value.shape for key, name in node.inputs.items() if isinstance(value := values[name], np.ndarray)}
    declared = spec.inputs(node.version)
    if misshapen := misshapen_parameter(spec, node, values):
        raise ValueError(str(misshapen))
    data = [shape for operand, shape in shapes.items() if declared[operand].shape is None]
    rule = spec.broadcast(node.version)
    for shape in data if spec.elementwise and rule != "multidirectional" else ():
        if (shape if rule == "none" else np.broadcast_shapes(shape, data[0])) != data[0]:
            raise ValueError("the shapes of its inputs do not fit")


class _Step(NamedTuple):
    node: Node
    """With its types."""
    types: Mapping[str, str]
    """Those of its outputs."""
    held: Mapping[str, Array]
    """The scalars that stand for inputs of which only the dtype matters."""
    evaluated: Evaluated


def _step(node: Node, opset: int, types: Mapping[str, str], values: Mapping[str, Point], library: Library) -> _Step:
    reader = NodeReader(ChainMap({}, dict(types)), opset, library)
    node = replace(reader.read_one(node_proto(node, library)), empty_names=node.empty_names)
    held = {constant.name: constant.array for constant in reader.constants}
    _check_shapes(library[node.op], node, {**values, **held})
    evaluated = Evaluator(library, most_elements=limits.PATTERN_ELEMENTS).evaluate(node, {**values, **held})
    if any(isinstance(one, np.ndarray) and one.size > limits.PATTERN_ELEMENTS for one in evaluated.values.values()):
        raise ValueError(f"its result has more than {limits.PATTERN_ELEMENTS:,} elements")
    return _Step(node, reader.dtypes.maps[0], held, evaluated)


_steps: dict[tuple[object, ...], _Step] = {}


def _remembered_step(
    node: Node, opset: int, types: Mapping[str, str], values: Mapping[str, Point], library: Library
) -> _Step:
    """A near miss leaves most nodes of its graph with the operands that they had."""
    read = [values.get(name) for name in node.reads]
    small = [one for one in read if isinstance(one, np.ndarray) and one.size <= _REMEMBERED_ELEMENTS]
    if len(small) < len(read):
        return _step(node, opset, types, values, library)
    written = pickle.dumps((node.op, node.version, node.inputs, node.outputs, node.attributes, node.empty_names))
    key = (library, opset, written, *((one.dtype, one.shape, one.tobytes()) for one in small))
    if key not in _steps:
        if len(_steps) >= _REMEMBERED_STEPS:
            _steps.clear()
        _steps[key] = _step(node, opset, types, values, library)
    return _steps[key]


def trace(sketch: Sketch, library: Library, key: str = "") -> Traced:
    """`key` seeds the random tensors. Raises InvalidSketch."""
    tensors = sketch.read_tensors
    if any(tensor.size > limits.PATTERN_ELEMENTS for tensor in tensors.values()):
        raise InvalidSketch(f"a tensor has more than {limits.PATTERN_ELEMENTS:,} elements")
    try:
        values: dict[str, Point] = {name: tensor.array(f"{key}/{name}") for name, tensor in tensors.items()}
    except ValueError as error:  # a fill that does not fit a changed shape or dtype
        raise InvalidSketch(str(error)) from None
    types, steps = {name: tensor.dtype for name, tensor in tensors.items()}, []
    for node in sketch.nodes:
        try:
            steps.append(step := _remembered_step(node, sketch.opset, types, values, library))
        except ValueError as error:
            raise InvalidSketch(f"the {node.op} node '{site(node)}' is not valid: {error}") from None
        types |= step.types
        values |= {**step.held, **step.evaluated.values}
    for name in sketch.outputs:
        if name in tensors or not isinstance(values.get(name), np.ndarray):
            raise InvalidSketch(f"no node gives the output '{name}' as a tensor")
    held = {name: Tensor.of(array) for step in steps for name, array in step.held.items()}
    corners = (step.evaluated.open_corner or "random" * step.evaluated.is_random for step in steps)
    typed = replace(sketch, nodes=tuple(step.node for step in steps)).with_tensors(held)
    return Traced(typed, library, values, next(filter(None, corners), ""))
