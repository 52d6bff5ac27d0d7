"""The oracle on an op, against the oracle on the op's function body: a second opinion.

At each element, some answer that the spec allows must be one that the body can give. So where ONNX's text and the body
disagree, the spec must have a reading for the body, or say under `wrong_body` why it has none.
"""

import random
from collections import Counter
from fnmatch import fnmatchcase
from functools import reduce

import numpy as np
import onnx
import pytest
from onnx.backend.test.case.node import function_expand_helper

from opconform.adapter import dtype_name
from opconform.graph.from_onnx import case_from_model
from opconform.graph.onnx_model import to_onnx
from opconform.graph.value_types import element_type
from opconform.oracle.answers import expect
from opconform.sources.catalogue.build import build_case
from opconform.spec import numbers
from opconform.verdict.judged import judged_elements, why_unjudged
from support.own_cases import LIBRARY, ONNX_OPS, plans_alone
from support.second_opinions import why_out_of_reach

SCHEMAS = [
    schema
    for schema in onnx.defs.get_all_schemas_with_history()
    if not schema.domain and (schema.has_function or schema.has_context_dependent_function)
]
OPS = sorted({schema.name for schema in SCHEMAS} & set(ONNX_OPS))
CASES_PER_OP, CASES_PER_OP_IF_THOROUGH = 12, 300


def bodies(schema, node, input_types):
    """For each opset at which the op has a body. One that depends on the node may decline it."""
    written = [schema.get_function_with_opset_version(opset) for opset in schema.function_opset_versions]
    for opset in schema.context_dependent_function_opset_versions:
        types = [declared.SerializeToString() for declared in input_types]
        written.append(schema.get_context_dependent_function_with_opset_version(opset, node.SerializeToString(), types))
    return [body for body in map(onnx.FunctionProto.FromString, written) if body.node]


def expanded(case):
    """The models in which a body stands for the op, with the shapes of the first run."""
    model = to_onnx(case.program, LIBRARY)
    place = len(model.graph.node) - len(case.program.nodes) + case.tested
    node, schema = model.graph.node[place], onnx.defs.get_schema(case.op, case.node.version)
    computed = onnx.shape_inference.infer_shapes(model).graph.value_info if case.tested else []
    types = {value.name: value.type for value in (*model.graph.input, *computed)}
    for name, array in ({constant.name: constant.array for constant in case.program.constants} | case.runs[0]).items():
        if isinstance(array, np.ndarray):
            types[name] = onnx.helper.make_tensor_type_proto(element_type(dtype_name(array)), array.shape)
    for body in bodies(schema, node, [types.get(name, onnx.TypeProto()) for name in node.input]):
        call, other = onnx.NodeProto.FromString(node.SerializeToString()), onnx.ModelProto()
        given = {attribute.name for attribute in node.attribute}
        defaults = [declared.default_value for name, declared in schema.attributes.items() if name not in given]
        call.attribute.extend(default for default in defaults if default.type)
        other.CopyFrom(model)
        del other.graph.node[place:], other.opset_import[:]
        # The helper renames even the values that a subgraph takes from around the node.
        captured = [name for name in case.node.reads if name not in node.input]
        other.graph.node.extend(onnx.helper.make_node("Identity", [name], [f"body_{name}"]) for name in captured)
        other.graph.node.extend([*function_expand_helper(call, body, "body_"), *model.graph.node[place + 1 :]])
        other.opset_import.extend(body.opset_import)
        yield other


def answers_for(expectation, name):
    """In the first run."""
    alternatives = expectation.batches[0].alternatives
    return [alternative.answers[name].map(lambda array: array[:1]) for alternative in alternatives]


def overlap(first, second):
    """Where two answers allow a value in common."""
    return reduce(
        np.logical_or,
        [
            one.admits(end)
            for one, other in ((first, second), (second, first))
            for end in (other.value, other.low, other.high)
            if end is not None
        ],
    )


def leaves_float64(body, of_body):
    """A body is meant in exact arithmetic, which the oracle's exponentials follow only within float64's range."""
    sources = [name for node in body.program.nodes if node.op == "Exp" for name in node.inputs.values()]
    return any((np.abs(numbers.widen(answers_for(of_body, name)[0].value)) > 700).any() for name in sources)


def disagreement(case, of_op, of_body, only_finite):
    for value in case.program.outputs:
        ours, theirs = answers_for(of_op, value.name), answers_for(of_body, value.name)
        if any(answer.any_size for answer in ours):
            continue  # invariants judge it, and not its values
        forms = [[(answer.dtype, answer.value.shape[1:]) for answer in answers] for answers in (ours, theirs)]
        if forms[1][0] not in forms[0]:
            return f"{value.name} is {forms[0][0]} by the spec and {forms[1][0]} by the body"
        pairs = [(one, other) for one in ours for other in theirs if one.dtype == other.dtype]
        shared = reduce(np.logical_or, [overlap(one, other) for one, other in pairs])
        if only_finite:
            shared = shared | ~np.isfinite(numbers.as_float(numbers.widen(theirs[0].value)))
        for index in map(tuple, np.argwhere(~shared)[:1].tolist()):
            said = [numbers.widen(answers[0].value)[index] for answers in (ours, theirs)]
            inputs = {name: x[index[1:]] for name, x in case.runs[0].items() if np.shape(x) == shared.shape[1:]}
            return f"{value.name}{list(index[1:])} is {said[0]} by the spec and {said[1]} by the body, at {inputs}"
    return None


def chosen_plans(op, count):
    """Small ones. Versions and families take turns, and each starts with float32."""
    versions = {schema.since_version for schema in SCHEMAS if schema.name == op}
    plans = [plan for plan in plans_alone(op) if plan.version in versions and plan.elements < 5_000]
    random.Random(0).shuffle(plans)
    turns, places = Counter(), {}
    for plan in plans:
        group = plan.version, plan.id.split("/")[3], plan.dtype == "float32"
        places[plan.id] = turns[group], plan.dtype != "float32"
        turns[group] += 1
    plans.sort(key=lambda plan: places[plan.id])
    disputed = [[plan for plan in plans if fnmatchcase(plan.id, glob)] for glob in LIBRARY[op].file.wrong_body]
    return plans[:count], disputed


def compared(plan):
    """For each body: whether it agrees, disagrees or is left unjudged, and why."""
    case = build_case(plan, LIBRARY, 0)
    of_op = expect(case, LIBRARY)
    if case.op == "Range" and answers_for(of_op, "y")[0].value.size > 100:
        yield "left", "its body loops once for each element"
        return
    for model in expanded(case):
        if reason := why_out_of_reach(model):
            yield "left", reason
            continue
        try:
            onnx.shape_inference.infer_shapes(model, check_type=True)
        except onnx.shape_inference.InferenceError:
            yield "left", "the body gives an op a dtype that it does not take"
            continue
        body = case_from_model(model, case.runs[0], LIBRARY)
        try:
            of_body = expect(body, LIBRARY)
        except ValueError as error:
            yield "disagrees", f"the body is not valid here: {error}"
            continue
        if fault := disagreement(case, of_op, of_body, leaves_float64(body, of_body)):
            yield "disagrees", fault
        elif reason := why_unjudged(body, of_body, judged_elements(body, of_body)):
            yield "left", reason
        else:
            yield "agrees", ""


@pytest.mark.parametrize("op", OPS)
def test_the_spec_allows_an_answer_that_the_body_gives(op, thorough):
    plans, disputed = chosen_plans(op, CASES_PER_OP_IF_THOROUGH if thorough else CASES_PER_OP)
    for glob, named in zip(LIBRARY[op].file.wrong_body, disputed, strict=True):
        judged = (outcome for plan in named for outcome, _ in compared(plan) if outcome != "left")
        # A body that cannot be judged at all does not refute the spec.
        shown = named and (next(judged, "disagrees") == "disagrees" or "disagrees" in judged)
        assert shown, f"the spec calls the body wrong on {glob}, but it agrees there"
    excused = {plan.id for named in disputed for plan in named}
    results = [(plan.id, *result) for plan in plans if plan.id not in excused for result in compared(plan)]
    faults = [f"{name}: {why}" for name, outcome, why in results if outcome == "disagrees"]
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)
    if not any(outcome == "agrees" for _, outcome, _ in results):
        reasons = dict.fromkeys(why for _, _, why in results) or ["no case has a body that the spec accepts"]
        pytest.skip(f"{op}: its body is not judged: {'; '.join(reasons)}")
