"""What the oracle remembers, and its way for one node, give the answers of a plain evaluation."""

import numpy as np
import pytest

from opconform.graph.onnx_model import has_onnx_form, onnx_bytes, to_onnx
from opconform.oracle import frame, memory
from opconform.oracle.answers import expect
from opconform.oracle.frame import Application
from opconform.oracle.interpreter import Interpreter
from opconform.oracle.scope import branches, corners_for
from opconform.sources.catalogue.selection import Selection, select
from opconform.spec.expression import EXACT, Expression, silently

OPS = ("Clip", "ReduceMean", "Slice", "Concat", "Split", "Pad", "Gemm", "LayerNormalization", "Cast", "Constant", "If")


@pytest.fixture
def cases(library, thorough):
    suite = select(Selection(profile="quick", ops=() if thorough else OPS), library)
    return list(map(suite.build, suite.plans))


def answers(case, library):
    def facts(answer):
        arrays = (answer.value, answer.low, answer.high, answer.undefined, answer.flushable)
        held = [None if array is None else (array.dtype, array.shape, array.tobytes()) for array in arrays]
        return held, [(one.words, one.outputs) for one in answer.invariants], answer.any_size

    return [
        (one.choices, one.may_refuse, one.consistent, [(name, facts(answer)) for name, answer in one.answers.items()])
        for batch in expect(case, library).batches
        for one in batch.alternatives
    ]


def test_the_shipped_cases_have_the_same_answers_without_them(cases, library, monkeypatch):
    quick = [answers(case, library) for case in cases]
    monkeypatch.setattr(frame, "Recall", lambda *_: None)
    monkeypatch.setattr(Interpreter, "_is_one_plain_node", lambda *_: False)
    for case, expected in zip(cases, quick, strict=True):
        memory._answered.cache_clear()
        assert answers(case, library) == expected, case.id


def test_their_models_are_written_as_protobuf_writes_them(cases, library):
    for case in (case for case in cases if has_onnx_form(case.program, library)):
        assert onnx_bytes(case.program, library) == to_onnx(case.program, library).SerializeToString(), case.id


def clip_scope(library, **given):
    return Application(library["Clip"], 13, {"T": "float32"}, given).arranged(EXACT)[0]


def test_operands_that_are_only_equal_are_told_apart(library):
    reciprocal, x = Expression("1 / min"), np.zeros(99, np.float32)
    with silently():
        found = [clip_scope(library, x=x, min=np.float32([zero])).tensor(reciprocal) for zero in (0.0, -0.0)]
    assert np.concatenate(found).tolist() == [np.inf, -np.inf]


def test_a_remembered_value_does_not_follow_its_operand(library):
    bound, x = np.array([7.5]), np.zeros(99, np.float32)
    clip_scope(library, x=x, min=bound)("lo")
    bound[0] = 1
    assert clip_scope(library, x=x, min=np.array([7.5]))("lo").tolist() == [7.5]


def test_a_definition_is_not_remembered_past_a_reading_that_sets_it(library):
    whole, highest = clip_scope(library, x=np.zeros(99, np.float32)), Expression("hi")
    with silently():
        found = [float(one.tensor(highest)) for one in branches(whole, corners_for(library["Clip"], 13, ("y",)), 13)]
    assert found == [float(np.finfo(np.float32).max), np.inf]


def test_the_first_runs_of_a_reduction_have_slices_of_their_own(library):
    suite = select(Selection(cases=("ReduceMax/20/float32/middle/constant/2x3x4x5",)), library)
    (case,) = map(suite.build, suite.plans)
    (batch,) = expect(case, library).first(1).batches
    assert len(case.runs) > 1
    gathered = batch.slices.gather(batch.alternatives[0].answers["x"].value)
    assert gathered.max(1).tolist() == case.runs[0]["x"].max(1).ravel().tolist()
