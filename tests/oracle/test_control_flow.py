"""Graphs with bodies, sequences and optionals: how they are read, written, sent, judged and cut."""

import io
from dataclasses import replace

import numpy as np
import onnx
import pytest

from opconform import adapter, assert_conforms, limits
from opconform.diagnosis import variations
from opconform.diagnosis.literals import literal
from opconform.diagnosis.subgraphs import isolated
from opconform.engine.probes import probes
from opconform.errors import InputError
from opconform.graph.describe import describe_program
from opconform.graph.digest import program_digest
from opconform.graph.from_onnx import case_from_model
from opconform.graph.onnx_model import to_onnx
from opconform.oracle.answers import expect
from opconform.oracle.routine_calls import TooManyTrips
from opconform.spec.library import Library
from opconform.worker import wire
from support.stand_ins import outcome_of, right_outputs

LIBRARY = Library()


def model_of(text, opset=21):
    return onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["": {opset}]> main {text}')


def case_of(text, opset=21, **inputs):
    return case_from_model(model_of(text, opset), inputs, LIBRARY)


def floats(*values):
    return np.array(values, np.float32)


def outcome(case, *outputs):
    return outcome_of(case, [outputs], LIBRARY)


NESTED = """(int64 M, float[2] x, float[2] w) => (float[2] y) {
  k = Neg (w)
  y = Loop (M, "", x) <body = g (int64 i, bool c, float[2] p) => (c, float[2] q) <int64 one = {1}> {
    second = Equal (i, one)
    q = If (second) <then_branch = g () => (t) { t = Mul (p, k) }, else_branch = g () => (e) { e = Add (p, x) }>
  }>
}"""


@pytest.fixture
def nested():
    return case_of(NESTED, M=np.array(3), x=floats(1, 2), w=floats(3, 5))


def test_a_body_reads_values_from_every_graph_around_it(nested):
    assert nested.program.nodes[1].reads == ["M", "x", "k"]
    assert outcome(nested, floats(-5, -18)) == "pass"
    assert outcome(nested, floats(-6, -20)) == "wrong-value"


def test_a_program_with_bodies_survives_onnx_the_wire_and_a_script(nested):
    program, digest = nested.program, program_digest(nested.program)
    model = to_onnx(program, LIBRARY)
    onnx.checker.check_model(model, full_check=True)
    assert program_digest(case_from_model(model, nested.runs[0], LIBRARY).program) == digest
    assert program_digest(wire.program_from(wire.receive(io.BytesIO(wire.encode(program)).read))) == digest
    assert program_digest(eval(literal(program), {**vars(adapter), "np": np})) == digest
    assert "\n    t = Mul-14(a=p, b=k)\n" in describe_program(program)


@pytest.mark.parametrize(("old", "new"), [("{1}", "{2}"), ("Mul", "Sub"), ("float[2] q", "float[?] q")])
def test_the_digest_covers_what_is_inside_a_body(nested, old, new):
    assert program_digest(case_of(NESTED.replace(old, new), **nested.runs[0]).program) != program_digest(nested.program)


def test_a_bodys_names_hide_those_around_it():
    text = """(int64 M, float x, float k) => (y, k) {
      y = Loop (M, "", x) <body = g (i, c, x) => (c, q) { k = Constant <value = float {2}> ()  q = Mul (x, k) }>
    }"""
    case = case_of(text, M=np.array(3), x=np.float32(1), k=np.float32(7))
    assert [array.item() for array in right_outputs(case, LIBRARY)[0]] == [8, 7]


def test_rounding_adds_up_over_the_trips_and_no_further():
    text = '(int64 M, float[1] x) => (y) { y = Loop (M, "", x) <body = g (i, c, p) => (c, q) { q = Add (p, x) }> }'
    case, running = case_of(text, M=np.array(99), x=floats(0.1)), np.add.accumulate(np.full(100, 0.1, np.float32))
    assert outcome(case, running[-1:]) == outcome(case, floats(10)) == "pass"
    assert outcome(case, floats(10.001)) == "wrong-value"


OPEN = "(float[2] x, float a, float b) => (y) {{ e = Exp (a)  c = Less (e, b)  {} }}"
ON_THE_STEP = {"x": floats(1, 2), "a": np.float32(1), "b": np.float32(np.e)}


def test_either_branch_passes_where_rounding_leaves_the_condition_open():
    either = "y = If (c) <then_branch = g () => (t) { t = Identity (x) }, else_branch = g () => (u) { u = Neg (x) }>"
    case = case_of(OPEN.format(either), **ON_THE_STEP)
    assert {outcome(case, floats(1, 2)), outcome(case, floats(-1, -2))} <= {"pass", "unjudged"}
    assert outcome(case, floats(0, 0)) == "wrong-value"
    assert outcome(case_of(OPEN.format(either), **ON_THE_STEP | {"b": np.float32(3)}), floats(-1, -2)) == "wrong-value"


@pytest.mark.parametrize(
    "nodes",
    [
        "t = If (c) <then_branch = g () => (t) { t = Neg (x) }, else_branch = g () => (u) { u = Neg (a) }>"
        "  y = Abs (t)",
        "M = Constant <value = int64 {2}> ()  y = Loop (M, c) <body = g (i, on) => (on, float[2] r) { r = Neg (x) }>",
        "n = Cast <to = 7> (c)  s = SequenceConstruct (x, a)  t = SequenceErase (s, n)"
        "  z = Sub (n, n)  y = SequenceAt (t, z)",
    ],
)
@pytest.mark.parametrize("shape", [(), (2,), (2, 2), (0, 2)])
def test_nothing_is_judged_where_rounding_leaves_the_way_open(nodes, shape):
    assert outcome(case_of(OPEN.format(nodes), **ON_THE_STEP), np.zeros(shape, np.float32)) == "unjudged"


@pytest.mark.parametrize(
    ("declared", "flat"), [("float[2]", "wrong-shape"), ("float[?]", "unjudged"), ("", "unjudged")]
)
def test_after_no_trip_a_scan_output_has_the_shape_that_the_body_declares(declared, flat):
    text = (
        f'(int64 M, float[2] x) => (y) {{ y = Loop (M, "") <body = g (i, c) => (c, {declared} r) {{ r = Neg (x) }}> }}'
    )
    case = case_of(text, M=np.array(0), x=floats(1, 2))
    assert outcome(case, np.zeros(0, np.float32)) == flat
    assert outcome(case, np.zeros((0, 2), np.float32)) == ("pass" if flat == "wrong-shape" else "unjudged")


@pytest.mark.parametrize("given", ['"", ""', 'M, ""', "M, go"])
def test_a_loop_that_is_known_to_pass_the_limit_is_refused_at_once(given):
    body = "g (i, c, p) => (c, q) { q = Neg (p) }"
    text = f"(int64 M, bool go, float x) => (y) {{ y = Loop ({given}, x) <body = {body}> }}"
    with pytest.raises(InputError, match="limit of 100,000"):
        assert_conforms(
            model_of(text), {"M": np.array(2**40), "go": np.array(True), "x": np.float32(1)}, [np.float32(1)]
        )


def test_nested_bodies_share_the_limit(nested, monkeypatch):
    monkeypatch.setattr(limits, "BODY_RUNS", 6)
    assert expect(nested, LIBRARY).batches
    monkeypatch.setattr(limits, "BODY_RUNS", 5)
    with pytest.raises(TooManyTrips):
        expect(nested, LIBRARY)


def test_a_branch_may_have_as_many_outputs_as_a_decoder_has():
    names = ", ".join(f"y{place}" for place in range(129))
    body = f"g () => ({names.replace('y', 't')}) {{ {' '.join(f't{place} = Neg (x)' for place in range(129))} }}"
    text = f"(bool c, float x) => ({names}) {{ {names} = If (c) <then_branch = {body}, else_branch = {body}> }}"
    assert right_outputs(case_of(text, c=np.array(True), x=np.float32(2)), LIBRARY) == [[-2] * 129]


BRANCHES = "y = If (c) <then_branch = g () => (t) {{ t = {} }}, else_branch = g () => (e) {{ e = Neg (x) }}>"


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        (BRANCHES.format("Mine (x)"), "in its then_branch, the Mine node 't' cannot be judged: there is no spec"),
        (BRANCHES.format("Neg (z)"), "no earlier node gives its input 'z'"),
        (BRANCHES.format("Shape (x)"), "its branches give different types"),
        (BRANCHES.format("Neg (x)").replace("If (c)", "If (x)"), "its input 1 cannot be float32"),
        ('y = Loop ("", c, x) <body = g (i, on) => (on) {}>', "its body takes 2 inputs, and gets 3"),
        ('y = Loop ("", c, x) <body = g (i, on, p) => (on, i) {}>', "must return the values that it carries"),
        ("s = SequenceConstruct (x)  y = Neg (s)", r"does not have seq\(float32\)"),
        ("y = SequenceConstruct (x)", "the output 'y' .* has a type that cannot be judged"),
        ("s = SequenceEmpty ()  y = ConcatFromSequence <axis = 0> (s)", "there is no tensor to join"),
        ("s = SequenceConstruct (x)  n = SequenceLength (s)  y = SequenceAt (s, n)", "has no position 1"),
        ("o = Optional <type = float> ()  y = OptionalGetElement (o)", "the optional is empty"),
    ],
)
def test_an_invalid_graph_is_refused_with_its_cause(nodes, message):
    with pytest.raises(InputError, match=message):
        model = model_of(f"(bool c, float x) => (y) {{ {nodes} }}")
        assert_conforms(model, {"c": np.array(True), "x": np.float32(1)}, [np.float32(1)])


def test_a_node_that_is_cut_out_takes_what_its_bodies_read(nested):
    alone = isolated(nested, LIBRARY, 1)
    assert ([node.op for node in alone.program.nodes], sorted(alone.runs[0])) == (["Loop"], ["M", "k", "x"])
    assert outcome(alone, floats(-5, -18)) == "pass"


def test_a_body_stops_declaring_sizes_when_the_data_are_cut(nested):
    cut = variations.cut_axes(nested, LIBRARY, [("x", 0), ("w", 0)], 0, 1)
    onnx.checker.check_model(to_onnx(cut.program, LIBRARY), full_check=True)
    assert outcome(cut, floats(-5)) == "pass"


def test_the_nodes_that_share_a_sequence_are_never_parted():
    text = """(float[2] x) => (y) {
      n = Neg (x)  s = SequenceConstruct (n, x)  j = ConcatFromSequence <axis = 0> (s)  y = Abs (j)
    }"""
    alone = isolated(case := case_of(text, x=floats(1, 2)), LIBRARY, 2)
    assert ([node.op for node in alone.program.nodes], alone.tested) == (["SequenceConstruct", "ConcatFromSequence"], 1)
    chain = replace(case, op="ConcatFromSequence", tested=2)
    assert [probe.op for probe in probes(chain, expect(chain, LIBRARY))] == ["Neg", "Abs"]
