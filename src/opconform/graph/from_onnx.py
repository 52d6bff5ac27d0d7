"""An ONNX model and its inputs as a case, for the oracle to evaluate."""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import AttributeProto, GraphProto, ModelProto, NodeProto, ValueInfoProto, helper, inliner

from opconform import dtypes, strings
from opconform.adapter import STRING, Array, Constant, Node, Port, Program, Subgraph, Value, dtype_name
from opconform.errors import InputError, suggest
from opconform.graph.attributes import attribute_from_proto, tensor_from_proto
from opconform.graph.case import Case
from opconform.graph.value_types import declared_shape, declared_type, schema_spelling
from opconform.spec.library import Library
from opconform.spec.routines import BODY_INPUT_TYPES, RESULT_TYPES, InputTypes, element_dtype
from opconform.spec.spec import Spec, attribute_value, dtype_of

DEFAULT_DOMAIN = ("", "ai.onnx")
_CONSTANT_DTYPES = {"value_float": "float32", "value_floats": "float32", "value_int": "int64", "value_ints": "int64"}


def _element_dtype(element_type: int) -> str:
    if element_type == onnx.TensorProto.STRING:
        return STRING
    known = element_type in helper.get_all_tensor_dtypes()
    return helper.tensor_dtype_to_np_dtype(element_type).name if known else f"the element type {element_type}"


def _declared_shape(value: ValueInfoProto) -> tuple[int | str, ...]:
    return tuple(
        size.dim_value if size.HasField("dim_value") else size.dim_param for size in value.type.tensor_type.shape.dim
    )


def _checked_input(value: ValueInfoProto, given: Array) -> Array:
    array, declared = strings.stored(np.asarray(given)), value.type.tensor_type
    if dtype_name(array) != (dtype := _element_dtype(declared.elem_type)):
        raise InputError(f"the input '{value.name}' is {dtype_name(array)}, but the model takes {dtype}")
    shape = _declared_shape(value)
    fits = len(shape) == array.ndim and all(
        size == n or isinstance(size, str) for size, n in zip(shape, array.shape, strict=True)
    )
    if declared.HasField("shape") and not fits:
        raise InputError(
            f"the input '{value.name}' has the shape {list(array.shape)}, but the model takes {list(shape)}"
        )
    return array


def constant_of(proto: NodeProto) -> Constant:
    match list(proto.attribute):
        case [attribute] if attribute.type in (AttributeProto.TENSOR, AttributeProto.SPARSE_TENSOR):
            return Constant(proto.output[0], attribute_from_proto(attribute), in_node=True)
        case [attribute] if attribute.name in _CONSTANT_DTYPES:
            array = np.asarray(helper.get_attribute_value(attribute), _CONSTANT_DTYPES[attribute.name])
            return Constant(proto.output[0], array, in_node=True)
        case [attribute] if attribute.name in ("value_string", "value_strings"):
            array = strings.stored(np.array(helper.get_attribute_value(attribute), object))
            return Constant(proto.output[0], array, in_node=True)
    raise ValueError("it needs exactly one of its attributes")


def _spec_and_schema(proto: NodeProto, opset: int, library: Library) -> tuple[Spec, onnx.defs.OpSchema]:
    op = proto.op_type
    if proto.domain not in DEFAULT_DOMAIN or op not in library or library[op].op != op:
        raise ValueError("there is no spec for this op")
    if not onnx.defs.has(op, opset):
        raise ValueError(f"opset {opset} does not have this op" if onnx.defs.has(op) else "ONNX does not have this op")
    spec, schema = library[op], onnx.defs.get_schema(op, opset)
    if schema.since_version not in spec.versions:
        known = ", ".join(map(str, spec.versions))
        raise ValueError(f"opset {opset} has version {schema.since_version} of it, and its spec has only {known}")
    return spec, schema


def _attributes(proto: NodeProto, spec: Spec, schema: onnx.defs.OpSchema) -> dict[str, Any]:
    declared, values = spec.attributes(schema.since_version), dict[str, Any]()
    for attribute in proto.attribute:
        name, value = attribute.name, helper.get_attribute_value(attribute)
        kind = str(schema.attributes[name].type).rpartition(".")[2] if name in schema.attributes else None
        if kind and kind != AttributeProto.AttributeType.Name(attribute.type):
            raise ValueError(f"its attribute '{name}' should be {kind}")
        if name not in declared:
            default = schema.attributes[name].default_value if name in schema.attributes else AttributeProto()
            if not default.type or helper.get_attribute_value(default) != value:
                raise ValueError(f"its spec has no attribute '{name}'")
        elif declared[name].type == "type":
            values[name] = Port("", declared_type(value), declared_shape(value))
        elif declared[name].type == "dtype":
            if value != onnx.TensorProto.UNDEFINED:  # which is the same as leaving it out
                values[name] = _element_dtype(value)
        elif declared[name].type == "bool":
            values[name] = bool(value)
        else:
            values[name] = attribute_from_proto(attribute)
    for name in [name for name, attribute in declared.items() if attribute.required and name not in values]:
        raise ValueError(f"it lacks the attribute '{name}'")
    return values


def _types(spec: Spec, version: int, input_dtypes: Mapping[str, str], attributes: Mapping[str, Any]) -> dict[str, str]:
    signature, types = spec.file.signatures[version], dict[str, str]()
    for name, attribute in spec.attributes(version).items():
        if attribute.of and name in attributes:
            types[attribute.of] = attributes[name]
        elif attribute.holds in signature and name in attributes:
            types[str(attribute.holds)] = dtype_name(attributes[name])
    for name, dtype in input_dtypes.items():
        variable = spec.file.inputs[name].type
        if dtype != (wanted := types.setdefault(variable, dtype) if variable in signature else variable):
            raise ValueError(f"its input {name} is {dtype}, where {wanted} is needed")
    # A default also holds in the versions from before its attribute.
    for attribute in spec.file.attributes.values():
        if attribute.of and attribute.of not in types and attribute.of in signature:
            known = dict.fromkeys(signature, "") | types
            types[attribute.of] = attribute_value(attribute, attribute.default, known) if attribute.default else ""
    # What no operand decides follows the first variable if it can, as the mask of Dropout-7 follows the data.
    main = types.get(next(iter(signature)), "")
    for variable, allowed in signature.items():
        if types.setdefault(variable, main if main in allowed else allowed[0]) not in allowed:
            raise ValueError(f"its spec does not have {types[variable] or 'a default'} for {variable}")
    return {variable: types[variable] for variable in signature}


def _check_against_schema(side: str, types: InputTypes, formals: Sequence[onnx.defs.OpSchema.FormalParameter]) -> None:
    """A spec's signatures give only dtypes, so ONNX says in which containers they may come."""
    for place, value_type in enumerate(types):
        if value_type and schema_spelling(value_type) not in formals[min(place, len(formals) - 1)].types:
            raise ValueError(f"at this opset, its {side} {place + 1} cannot be {value_type}")


class NodeReader:
    """Reads nodes in order, and keeps the type of each value."""

    def __init__(self, types: ChainMap[str, str], opset: int, library: Library) -> None:
        self._opset, self._library = opset, library
        self.dtypes = types
        """Those of the graph itself, and then those of the graphs around it."""
        self.constants: list[Constant] = []
        self.nodes: list[Node] = []

    def read(self, protos: Iterable[NodeProto]) -> None:
        for proto in protos:
            try:
                self._read_node(proto)
            except ValueError as error:
                name = proto.name or next(iter(proto.output), "")
                raise ValueError(f"the {proto.op_type} node '{name}' cannot be judged: {error}") from None

    def read_one(self, proto: NodeProto) -> Node:
        """For a caller that goes on after a ValueError. The node is not kept, and may not be a Constant."""
        self._read_node(proto)
        return self.nodes.pop()

    def _read_node(self, proto: NodeProto) -> None:
        if proto.op_type == "Constant" and proto.domain in DEFAULT_DOMAIN:
            self._hold(constant_of(proto))
            return
        spec, schema = _spec_and_schema(proto, self._opset, self._library)
        version = schema.since_version
        declared = spec.inputs(version)
        if len(proto.input) > len(declared) or len(proto.output) > len(spec.file.outputs):
            raise ValueError("it has more inputs or outputs than its spec")
        inputs = {operand: name for operand, name in zip(declared, proto.input, strict=False) if name}
        outputs = {operand: name for operand, name in zip(spec.file.outputs, proto.output, strict=False) if name}
        for name in [name for name in inputs.values() if name not in self.dtypes]:
            raise ValueError(f"no earlier node gives its input '{name}'")
        for operand in [
            operand for operand, wanted in declared.items() if not wanted.optional and operand not in inputs
        ]:
            raise ValueError(f"it lacks the input {operand}")
        attributes = _attributes(proto, spec, schema)
        in_containers = any(self.dtypes[name] != element_dtype(self.dtypes[name]) for name in inputs.values())
        if spec.file.routine and (in_containers or not spec.file.meaning):
            self._read_routine(proto, schema, Node(spec.op, version, inputs, outputs, attributes))
            return
        types = _types(spec, version, {operand: self.dtypes[name] for operand, name in inputs.items()}, attributes)
        for operand, name in inputs.items():
            if declared[operand].shape == [] and operand not in spec.names_used:  # only its dtype is read
                inputs[operand] = self._hold(
                    Constant(f"{name} (its dtype)", np.zeros((), dtypes.storage(self.dtypes[name])))
                )
        self.nodes.append(Node(spec.op, version, inputs, outputs, attributes, types))
        self.dtypes |= {name: dtype_of(spec.file.outputs[operand], types) for operand, name in outputs.items()}

    def _read_routine(self, proto: NodeProto, schema: onnx.defs.OpSchema, node: Node) -> None:
        """`node` still lacks its types, and has its bodies as ONNX does."""
        spec = self._library[node.op]
        routine, given = str(spec.file.routine), [self.dtypes[name] if name else None for name in proto.input]
        _check_against_schema("input", given, schema.inputs)
        declared = spec.inputs(node.version).values()
        given = [value_type for value_type, operand in zip(given, declared, strict=False) if operand.shape is None]
        attributes = {
            name: self._body(name, value, BODY_INPUT_TYPES[routine](given)) if isinstance(value, GraphProto) else value
            for name, value in node.attributes.items()
        }
        results = RESULT_TYPES[routine](given, attributes)
        if not node.outputs or len(proto.output) > len(results):
            raise ValueError(f"it has {len(proto.output)} outputs, where {len(results)} are made")
        _check_against_schema("output", results, schema.outputs)
        operands = [(spec.file.inputs[operand].type, self.dtypes[name]) for operand, name in node.inputs.items()]
        operands += zip(spec.file.outputs.values(), results, strict=False)
        first = {variable: element_dtype(value_type) for variable, value_type in reversed(operands)}
        types = {name: first.get(name, allowed[0]) for name, allowed in spec.file.signatures[node.version].items()}
        self.nodes.append(Node(node.op, node.version, node.inputs, node.outputs, attributes, types))
        self.dtypes.update((name, result) for name, result in zip(proto.output, results, strict=False) if name)

    def _body(self, attribute: str, graph: GraphProto, types: InputTypes) -> Subgraph:
        held = {tensor.name: tensor_from_proto(tensor) for tensor in graph.initializer}
        # Before IR version 4, a body lists its initializers among its inputs.
        declared = [value for value in graph.input if value.name not in held or len(graph.input) == len(types)]
        if len(declared) != len(types) or None in types:
            raise ValueError(f"its {attribute} takes {len(declared)} inputs, and gets {sum(map(bool, types))}")
        inputs = tuple(
            Port(value.name, str(value_type), declared_shape(value.type))
            for value, value_type in zip(declared, types, strict=True)
        )
        reader = NodeReader(
            self.dtypes.new_child({port.name: port.type for port in inputs}), self._opset, self._library
        )
        for name in [name for name in held if name not in reader.dtypes.maps[0]]:
            reader._hold(Constant(name, held[name]))
        try:
            reader.read(graph.node)
            for value in [value for value in graph.output if value.name not in reader.dtypes]:
                raise ValueError(f"no node gives the output '{value.name}'")
        except ValueError as error:
            raise ValueError(f"in its {attribute}, {error}") from None
        outputs = tuple(
            Port(value.name, reader.dtypes[value.name], declared_shape(value.type)) for value in graph.output
        )
        return Subgraph(inputs, tuple(reader.constants), tuple(reader.nodes), outputs)

    def _hold(self, constant: Constant) -> str:
        if constant.name not in self.dtypes.maps[0]:
            self.constants.append(constant)
        self.dtypes[constant.name] = dtype_name(constant.array)
        return constant.name


def case_from_model(model: ModelProto, inputs: Mapping[str, Array], library: Library) -> Case:
    """One run of the model. Raises InputError if the inputs do not fit it, or if some node has no spec."""
    graph = (inliner.inline_local_functions(model) if model.functions else model).graph
    opset = next((imported.version for imported in model.opset_import if imported.domain in DEFAULT_DOMAIN), 0)
    declared = {value.name: value for value in graph.input}
    for name in [name for name in inputs if name not in declared]:
        raise InputError(f"the model has no input '{name}'. {suggest(name, declared)}")
    fed = {name: _checked_input(value, inputs[name]) for name, value in declared.items() if name in inputs}
    # An initializer that is listed as an input is only its default.
    held = {tensor.name: tensor_from_proto(tensor) for tensor in graph.initializer if tensor.name not in fed}
    for name in [name for name in declared if name not in fed and name not in held]:
        raise InputError(f"the input '{name}' is not given")
    reader = NodeReader(ChainMap({name: dtype_name(array) for name, array in (fed | held).items()}), opset, library)
    try:
        reader.read(graph.node)
    except ValueError as error:
        raise InputError(str(error)) from None
    for value in [value for value in graph.output if reader.dtypes.get(value.name) not in dtypes.ALL]:
        raise InputError(f"the output '{value.name}' is given by no node, or has a type that cannot be judged")
    if not graph.output:
        raise InputError("the model has no output")
    outputs = tuple(Value(value.name, reader.dtypes[value.name], _declared_shape(value)) for value in graph.output)
    used = {name for node in reader.nodes for name in node.reads} | {value.name for value in outputs}
    fed = {name: array for name, array in fed.items() if name in used}
    constants = [*(Constant(name, array) for name, array in held.items()), *reader.constants]
    program = Program(
        opset,
        inputs=tuple(Value(name, dtype_name(array), array.shape) for name, array in fed.items()),
        constants=tuple(constant for constant in constants if constant.name in used),
        nodes=tuple(reader.nodes),
        outputs=outputs,
    )
    alone = len(program.nodes) == 1
    op = program.nodes[0].op if alone else "graph"
    return Case(graph.name or op, op, outputs[0].dtype, program, (fed,), tested=0 if alone else None)
