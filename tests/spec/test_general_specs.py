"""A user's specs that are made of array primitives and of calls."""

import numpy as np
import pytest

from opconform.errors import InputError
from opconform.lint.examples import check_examples
from opconform.oracle.interval import RANGED, Interval
from opconform.oracle.meaning import evaluate
from opconform.oracle.shapes import output_shapes
from opconform.spec.library import Library

HEAD = """\
format: 2
op: Mine
onnx: false
helper: true
signatures: {1: {T: [float32]}}
inputs: {x: T}
outputs: {y: T}
"""
X = "[[3, 1, 2], [6, 5, 4]]"


@pytest.fixture
def spec_of(tmp_path):
    def load(text, head=HEAD):
        (tmp_path / "Mine.yaml").write_text(head + text)
        return Library([tmp_path])["Mine"]

    return load


@pytest.mark.parametrize(
    ("meaning", "right"),
    [
        ("sort(x)", [[1, 2, 3], [4, 5, 6]]),
        ("cumulative(x)", [[3, 4, 6], [6, 11, 15]]),
        ("where(grid(shape(x), 1) > grid(shape(x), 0), x, 0)", [[0, 1, 2], [0, 0, 4]]),
        ("scatter(x, reshape([2, 0], [2, 1]), -largest(x), 1)", [[3, 1, -3], [-6, 5, 4]]),
        ("accumulate(x[0], [2, 0, 2, 2, 2, 2], reshape(x, [-1]), '+')", [4, 1, 22]),
        ("accumulate(x, [4, 4, 4], x[1], '*')", [[3, 1, 2], [6, 600, 4]]),
        ("concat(x, x[::-1][:1], 0)", [[3, 1, 2], [6, 5, 4], [6, 5, 4]]),
        ("reshape(largest(windows(pad(x, [1, 0], -inf), [2], [2], [1])), [2, -1])", [[3, 2], [6, 5]]),
        ("take(move(x, 0, 1), range(2) * 2, 0)", [[3, 6], [2, 4]]),
        ("MatMul(x, Transpose(x, perm=[1, 0]))", [[14, 31], [31, 77]]),
    ],
)
def test_a_meaning_gives_its_example(meaning, right, spec_of):
    text = f"shapes: {{y: {list(np.shape(right))}}}\nmeaning:\n  y: {meaning}\n"
    wrong = (np.array(right) + 0.001).tolist()
    check_examples(spec_of(f"{text}examples: [{{given: {{x: {X}}}, expect: {{y: {right}}}, reject: {{y: {wrong}}}}}]"))


@pytest.mark.parametrize("ranged", [False, True], ids=["numbers", "intervals"])
def test_where_a_tolerance_says_exact_nothing_is_rounded_or_flushed(ranged, spec_of):
    spec = spec_of("meaning: {y: x}\naccuracy: {ulps: 4, exact: x > 0}")
    x = np.float32([3, -3, 1e-40, -1e-40])
    intervals = {"x": Interval.of(x.astype(np.float64)).from_at_least(RANGED)} if ranged else None
    (alternative,) = evaluate(spec, 1, {"T": "float32"}, {"x": x}, intervals=intervals)
    assert alternative.answers["y"].admits(np.float32([3.0000002, -3.0000002, 0, 0])).tolist() == [False, True] * 2


def test_a_call_inherits_the_bound_and_the_readings(spec_of):
    spec = spec_of("meaning:\n  y: Mul(Relu(x), Sigmoid(x))")
    answers = [a.answers["y"] for a in evaluate(spec, 1, {"T": "float32"}, {"x": np.float32([2, -1, np.nan])})]
    ulps = (answers[0].high - answers[0].low) / np.spacing(answers[0].value)
    assert 2 * 34 <= ulps[0] <= 2 * 37  # Sigmoid's 34 and Mul's 1, each way
    assert np.isnan(answers[0].value[2])
    assert not any(answer.admits(np.float32([1.76, -0.27, 0])).any() for answer in answers)


def test_a_call_takes_the_shipped_spec_whatever_the_user_replaces(spec_of):
    spec = spec_of("meaning: {y: -Neg(x)}\nexamples: [{given: {x: [2]}, expect: {y: [2]}}]")
    (spec.document.path.parent / "Neg.yaml").write_text(HEAD.replace("Mine", "Neg") + "meaning: {y: Neg(x) * 5}")
    check_examples(Library([spec.document.path.parent])["Mine"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("meaning: {y: sort(x)}", r"Mine.yaml:8: sort\(\) belongs in the meaning of an op with 'shapes'"),
        ("meaning: {y: Sigmiod(x)}", "Mine.yaml:8: .*no shipped spec is named Sigmiod. Did you mean 'Sigmoid'"),
        ("meaning: {y: Softmax(x)}", "Softmax is not elementwise"),
        ("meaning: {y: Add(x)}", "Add does not take 1 input"),
        ("meaning:\n  y: Elu(x, alfa=2)", "Elu has no attribute or type 'alfa'"),
        ("shapes: {y: [5]}\nmeaning: {y: x}", r"it has the shape \[2, 3\], but 'shapes' says \[5\]"),
        ("shapes: {y: [5]}\nmeaning:\n  y: broadcast(0, [2**20, 2**20])", "past the limit"),
        ("shapes: {y: [5]}\nmeaning:\n  y: x[7]", "Mine.yaml:10: .*out of bounds"),
        (
            "shapes: {y: [5]}\nrequires: {x is a vector: rank(x) == 1}\nmeaning: {y: x}",
            "Mine requires that x is a vector",
        ),
    ],
)
def test_a_mistake_is_named(text, cause, spec_of):
    with pytest.raises(InputError, match=cause):
        check_examples(spec_of(f"{text}\nexamples: [{{given: {{x: {X}}}, expect: {{y: 0}}}}]"))


def test_format_1_says_what_needs_format_2(spec_of):
    with pytest.raises(InputError, match="'shapes' needs 'format: 2'"):
        spec_of("shapes: {y: [5]}\nmeaning: {y: x}", HEAD.replace("format: 2", "format: 1"))


@pytest.mark.parametrize(
    ("op", "shapes", "attributes", "rule"),
    [
        ("MatMul", {"a": (2, 3), "b": (4, 2)}, {}, "as long as the columns"),
        ("Conv", {"x": (1, 4, 5), "W": (2, 3, 1)}, {}, "divide into the groups"),
        ("Conv", {"x": (1, 1, 2), "W": (1, 1, 3)}, {}, "the kernel fits"),
        ("Transpose", {"x": (2, 3)}, {"perm": (0, 0)}, "each axis once"),
        ("LayerNormalization", {"x": (2, 3), "Scale": (2,)}, {}, "Scale broadcasts"),
    ],
)
def test_invalid_operands_break_a_rule_that_is_named(op, shapes, attributes, rule, library):
    given = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()} | attributes
    with pytest.raises(ValueError, match=f"{op} requires that .*{rule}"):
        output_shapes(library[op], library[op].versions[-1], {"T": "float32", "U": "float32"}, given)
