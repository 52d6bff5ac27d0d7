"""Mutants of every spec: some case catches a backend that ignores an attribute or an optional input."""

from itertools import islice

import onnx
import pytest

from opconform.sources.catalogue.build import build_case
from opconform.spec.spec import attribute_value
from support.own_cases import LIBRARY, ONNX_OPS, plans_alone
from support.stand_ins import outcome_of, right_outputs, with_tested_node

OPTIONAL = onnx.defs.OpSchema.FormalParameterOption.Optional
NEWEST = onnx.defs.onnx_opset_version()
TRIES_WITHOUT_EFFECT = 8
GIVE_NO_FLOATS = {("Constant", f"value_{kind}") for kind in ("int", "ints", "string", "strings")}
ONLY_TYPE = {("SequenceEmpty", "dtype")}  # it changes no value, but with another dtype the graph is not valid


def has_operands_to_ignore(op):
    schemas = [onnx.defs.get_schema(op, opset) for opset in range(7, 1 + NEWEST) if onnx.defs.has(op, opset)]
    return any(schema.attributes or any(formal.option == OPTIONAL for formal in schema.inputs) for schema in schemas)


OPS = list(filter(has_operands_to_ignore, ONNX_OPS))


def ignorable(spec, version):
    """By ONNX's schema, so that a spec cannot leave one out. A subgraph or a type has no mutant."""
    schema = onnx.defs.get_schema(spec.op, version)
    attributes = [name for name, formal in schema.attributes.items() if formal.type.name not in ("GRAPH", "TYPE_PROTO")]
    attributes = [name for name in attributes if (spec.op, name) not in ONLY_TYPE]
    assert set(attributes) <= set(spec.attributes(version)), f"{spec.op}-{version} lacks an attribute"
    assert len(spec.inputs(version)) >= len(schema.inputs), f"{spec.op}-{version} lacks an input"
    inputs = zip(spec.inputs(version), schema.inputs, strict=False)
    return [*attributes, *(name for name, formal in inputs if formal.option == OPTIONAL)]


def names_the_dtype(spec, version, name):
    """Where such an attribute gives the case its dtype, a float32 case may only spell the default out."""
    declared = spec.attributes(version).get(name)
    return declared is not None and declared.of == next(iter(spec.file.signatures[version]))


def without(operands, name):
    return {key: value for key, value in operands.items() if key != name}


def mutants(plans, name, build):
    """Each case that gives the operand, with the case that a backend which ignores it would compute instead.

    That backend takes the default, or where there is none to take, the value that the first case has.
    """
    spec, first = plans[0].spec, None
    declared = spec.attributes(plans[0].version).get(name)
    for plan in plans:
        if declared and not declared.of and name not in plan.parameters:
            continue
        case = build(plan)
        node = case.node
        if declared is None:
            if name in node.inputs:
                yield case, with_tested_node(case, inputs=without(node.inputs, name))
        elif name in node.attributes:
            first = node.attributes[name] if first is None else first
            default = declared.default and attribute_value(declared, declared.default, node.types)
            if declared.of:
                dtype = default or first
                if dtype != node.types[declared.of]:
                    types, attributes = {**node.types, declared.of: dtype}, {**node.attributes, name: dtype}
                    yield case, with_tested_node(case, types=types, attributes=attributes)
            elif declared.required:
                if repr(first) != repr(node.attributes[name]):
                    yield case, with_tested_node(case, attributes={**node.attributes, name: first})
            else:
                yield case, with_tested_node(case, attributes=without(node.attributes, name))


def outcome_of_mutant(case, mutant):
    try:
        outputs = right_outputs(mutant, LIBRARY)
    except ValueError:
        return "error"  # the mistake makes the operands invalid, so it has no answer to give
    return outcome_of(case, outputs, LIBRARY)


def is_caught(pairs):
    return any(outcome_of_mutant(*pair) not in ("pass", "unjudged") for pair in pairs)


@pytest.mark.parametrize("op", OPS)
def test_a_backend_that_ignores_an_operand_is_caught_in_every_version_and_in_float32(op, thorough):
    spec, faults, shown_in_float32 = LIBRARY[op], [], {}
    built = {}

    def build(plan):
        return built.get(plan.id) or built.setdefault(plan.id, build_case(plan, LIBRARY, 0))

    everything = sorted(plans_alone(op), key=lambda plan: (plan.elements > 2_000, not plan.elements))
    for version in spec.versions if thorough else spec.versions[-1:]:
        plans = [plan for plan in everything if plan.version == version]
        in_float32 = [plan for plan in plans if plan.dtype == "float32"]
        for name in ignorable(spec, version):
            if (excuse := spec.file.no_effect.get(name)) and excuse.applies_to(version):
                tried = list(islice(mutants(plans, name, build), None if thorough else TRIES_WITHOUT_EFFECT))
                if not tried:
                    faults.append(f"{op}-{version}: no case gives {name}, which a backend must at least accept")
                elif is_caught(tried):
                    faults.append(f"{op}-{version}: {name} is under no_effect, but ignoring it is caught")
            elif in_float32 and is_caught(mutants(in_float32, name, build)):
                shown_in_float32[name] = True
            elif not is_caught(mutants([plan for plan in plans if plan.dtype != "float32"], name, build)):
                faults.append(f"{op}-{version}: no case catches a backend that ignores {name}")
            elif in_float32 and (op, name) not in GIVE_NO_FLOATS and not names_the_dtype(spec, version, name):
                shown_in_float32.setdefault(name, False)
    faults += [
        f"{op}: no float32 case catches a backend that ignores {name}"
        for name, shown in shown_in_float32.items()
        if not shown
    ]
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)
    assert spec.file.no_effect.keys() <= {name for version in spec.versions for name in ignorable(spec, version)}
