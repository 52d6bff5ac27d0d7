"""The oracle against the expected outputs of every node case that the onnx package ships: a second opinion.

A test is skipped, with a count and the reasons, if some of its cases cannot be judged. The others have then passed.
"""

import importlib
import pkgutil
import warnings
from collections import Counter
from fnmatch import fnmatchcase
from functools import cache

import numpy as np
import onnx
import pytest
from onnx.backend.test.case import node as node_cases

from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.errors import InputError
from opconform.graph.from_onnx import case_from_model
from opconform.oracle.answers import expect
from opconform.oracle.frame import InvalidOperands
from opconform.spec import numbers
from opconform.verdict.judge import judge
from opconform.verdict.model import FAILURES
from support.own_cases import LIBRARY, ONNX_OPS
from support.second_opinions import why_out_of_reach
from support.tensor_interface import with_tensor_interface

MODULES = [module.name for module in pkgutil.iter_modules(node_cases.__path__) if not module.ispkg]
MODULES += [f"ai_onnx_ml.{module.name}" for module in pkgutil.iter_modules([f"{node_cases.__path__[0]}/ai_onnx_ml"])]
EXPANDED = "_expanded"
OP_NAMES = {schema.name.lower(): schema.name for schema in onnx.defs.get_all_schemas()} | {"rangeop": "Range"}


def op_of(module):
    return OP_NAMES.get(module.replace("_", ""), module)


@cache
def cases_of(module):
    """Importing a module makes its cases."""
    before = len(node_cases._NodeTestCases)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        np.random.seed(0)
        importlib.import_module(f"{node_cases.__name__}.{module}")
    return node_cases._NodeTestCases[before:]


def is_near(node_case, case, expectation, outputs):
    """By the tolerance with which ONNX's own runner judges the case."""
    answers = expectation.batches[0].alternatives[0].answers
    return all(
        np.allclose(
            *(numbers.as_float(numbers.widen(array)) for array in (answers[value.name].value[0], output)),
            rtol=node_case.rtol,
            atol=node_case.atol,
            equal_nan=True,
        )
        for value, output in zip(case.program.outputs, outputs, strict=True)
    )


def outcome_and_reason(node_case):
    ((inputs, outputs),) = node_case.data_sets
    model, inputs, outputs = with_tensor_interface(node_case.model, inputs, outputs)
    case = case_from_model(model, inputs, LIBRARY)
    expectation = expect(case, LIBRARY)
    verdict = judge(case, expectation, Observation("ran", runs=[ObservedRun(list(map(Output.of, outputs)))]), LIBRARY)
    if not verdict.mismatch:
        return verdict.outcome, verdict.message
    # An expanded case has the outputs that were worked out for the op, and a body may be more precise than those.
    if EXPANDED in node_case.name and is_near(node_case, case, expectation, outputs):
        return "pass", ""
    element = verdict.mismatch.elements[0]
    allowed = " or ".join(map(str, element.expected))
    place = f"{verdict.mismatch.output}{list(element.index)}"
    return verdict.outcome, f"{place} is {element.actual.text}, not {allowed}. {verdict.message}"


@pytest.mark.parametrize("module", [module for module in MODULES if not module.startswith("_")], ids=op_of)
def test_the_oracle_accepts_every_expected_output_but_those_that_a_spec_calls_wrong(module):
    cases, op = cases_of(module), op_of(module)
    globs = LIBRARY[op].file.wrong_node_cases if op in LIBRARY else {}
    called_wrong = {case.name for case in cases for glob in globs if fnmatchcase(case.name, glob)}
    faults = [f"no case is named {glob}" for glob in globs if not any(fnmatchcase(case.name, glob) for case in cases)]
    left = Counter()
    for node_case in cases:
        name = node_case.name
        if EXPANDED in name and name.partition(EXPANDED)[0] in called_wrong:
            continue  # it has the same wrong outputs
        if reason := why_out_of_reach(node_case.model):
            left[reason] += 1
            continue
        try:
            outcome, reason = outcome_and_reason(node_case)
        except (InputError, InvalidOperands) as error:
            outcome, reason = "error", str(error)
        if (outcome in FAILURES) != (name in called_wrong):
            faults.append(f"{name}: {outcome}{', but the spec calls it wrong' * (name in called_wrong)}: {reason}")
        elif outcome == "unjudged":
            left[reason] += 1
    assert cases
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)
    if left:
        reasons = "; ".join(f"{reason} ({count})" for reason, count in left.items())
        pytest.skip(f"{op}: {left.total()} of {len(cases)} node cases are not judged: {reasons}")


def test_only_an_op_with_node_cases_calls_some_wrong():
    with_cases = set(map(op_of, MODULES))
    assert [op for op in ONNX_OPS if op not in with_cases and LIBRARY[op].file.wrong_node_cases] == []
