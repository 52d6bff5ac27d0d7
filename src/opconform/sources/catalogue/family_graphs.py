"""The graph of a case whose family writes it out, around the op under test."""

from collections.abc import Mapping
from dataclasses import replace

from onnx import helper

from opconform.adapter import Array
from opconform.graph.attributes import attribute_proto
from opconform.graph.case import Case
from opconform.graph.from_onnx import case_from_model
from opconform.graph.from_text import parsed_graph
from opconform.graph.value_types import element_type
from opconform.sources.catalogue.family_text import graph_text
from opconform.sources.catalogue.plan import Plan
from opconform.spec.library import Library


def written_case(plan: Plan, given: Mapping[str, Array], library: Library) -> Case:
    """With all that is `given` fed. The first node of the op is under test, and gets the plan's attributes."""
    assert plan.combination
    spec, graph = plan.spec, parsed_graph(f"() => {graph_text(plan.combination)}")
    absent = plan.combination.choices.family.inputs.keys() - given.keys()
    for node in graph.node:
        node.input[:] = ["" if name in absent else name for name in node.input]
    tested = next((node for node in graph.node if node.op_type == spec.op), None)
    if tested is None:
        raise ValueError(f"its graph has no {spec.op} outside a body")
    declared = spec.attributes(plan.version)
    for name in sorted(plan.parameters.keys() & declared.keys()):
        kind, value = declared[name].type, plan.parameters[name]
        tested.attribute.append(attribute_proto(name, kind, element_type(value) if kind == "dtype" else value))
    for name, array in given.items():
        graph.input.append(helper.make_tensor_value_info(name, element_type(array.dtype.name), array.shape))
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", spec.opset(plan.version))])
    case = case_from_model(model, given, library)
    place = [node.op for node in case.program.nodes].index(spec.op)
    return replace(case, id=plan.id, op=spec.op, dtype=plan.dtype, tested=place)
