"""Each kind of near miss makes the graph that its label says, and only valid graphs become cases."""

import random
import re
import shlex
from contextlib import suppress

import onnx
import pytest

from opconform.graph.describe import describe_program
from opconform.graph.onnx_model import to_onnx
from opconform.oracle.answers import expect
from opconform.sources.patterns.near_misses import KINDS, near_misses
from opconform.sources.patterns.plans import pattern_plans
from opconform.sources.patterns.sketch import InvalidSketch
from opconform.sources.patterns.tracing import trace
from opconform.spec.library import Library
from support.commands import ROOT

HEAD = "format: 1\nwhy: A test.\nsource: none\n"
PATTERNS = {
    "centred": """
inputs: {x: [3, 5]}
constants: {scale: 2, shift: {shape: [5]}}
graph: |
  mean = ReduceMean <axes = [1]> (x)
  d = Sub(x, mean)
  m = ReduceMean <axes = [1]> (d)
  s = Mul(m, scale)
  y = Add(s, shift)
""",
    "product": """
inputs: {a: [2, 3]}
constants: {b: {shape: [3, 5]}, sizes: [5, 2]}
graph: |
  g = Gemm <beta = 2> (a, b)
  r = Relu(g)
  y = Reshape(r, sizes)
""",
    "turns": """
choices: {first: [Abs, Neg, Floor], second: [Elu, LeakyRelu, Softmax]}
shared: [second]
inputs: {x: [3, 5]}
graph: t = $first(x)  y = $second(t)
skip: {"x.*": Not these.}
""",
}


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("patterns")
    for name, text in PATTERNS.items():
        (folder / f"{name}.yaml").write_text(f"{HEAD}pattern: {name}{text}")
    return Library([folder])


def planned(name, library):
    return {plan.change: plan for plan in pattern_plans(name, library)}


@pytest.mark.parametrize(
    ("name", "change", "shown"),
    [
        ("centred", "square+mean.keepdims=0", ["x: float32[4, 4]", "mean = ReduceMean-13(x, axes=(1,), keepdims=0)"]),
        (
            "centred",
            "square+every-ReduceMean.keepdims=0",
            ["(x, axes=(1,), keepdims=0)", "(x=d, axes=(1,), keepdims=0)"],
        ),
        ("centred", "mean.axes=0", ["ReduceMean-13(x, axes=(0,))", "(x=d, axes=(1,))"]),
        ("centred", "mean.no-axes", ["ReduceMean-13(x)"]),
        ("centred", "defaults-spelled-out", ["(x, axes=(1,), keepdims=1)"]),
        ("centred", "scale.value=-2", ["scale: float32[] = -2.0"]),
        ("centred", "scale.value=0", ["scale: float32[] = 0.0"]),
        ("centred", "scale.shape=3x1", ["scale: float32[3, 1] = [2.0, 4.0, 2.0]"]),
        ("centred", "scale.shape=1x1x1", ["output y: float32[1, 3, 5]"]),
        ("centred", "scale.fed", ["input scale: float32[]"]),
        ("centred", "scale.computed", ["input scale", "scale_y = Max-13(x1=scale, x2=scale)", "b=scale_y"]),
        ("centred", "x.second-output", ["x_b, x_y = Split-13(x=x_a)", "ReduceMean-13(x=x_y"]),
        ("centred", "d.swap-a-b", ["Sub-13(a=mean, b=x)"]),
        ("centred", "d.a=another", ["input d_a: float32[3, 5]", "Sub-13(a=d_a, b=mean)"]),
        ("centred", "d.output", ["output y", "output d"]),
        ("centred", "d.read-again", ["d_y = Sub-13(a=d_other, b=d)", "output d_y"]),
        ("centred", "d.read-in-a-body", ["If-13(", "Identity-13(x=d)"]),
        ("centred", "float32=float16", ["x: float16[3, 5]", "scale: float16[]"]),
        ("centred", "x.rank=more", ["x: float32[2, 3, 5]"]),
        ("centred", "x.axis0=0", ["x: float32[0, 5]", "output y: float32[0, 5]"]),
        ("centred", "dynamic=first", ["x: float32[n3, 5]", "output y: float32[y_0, y_1]"]),
        ("centred", "opset=18", ["ReduceMean-18(x, axes=mean_axes)"]),
        ("product", "g.alpha=2", ["alpha=2.0"]),
        ("product", "g.no-beta", ["Gemm-13(A=a, B=b)"]),
        ("product", "g.with-C=5", ["C=g_C", "g_C: float32[5]"]),
        ("product", "g.empty-C", ["beta=2.0)  (absent inputs have empty names)"]),
        ("product", "square+g.transA=1", ["transA=1"]),
        ("product", "sizes.fed", ["input sizes: int64[2]", "output y: float32[y_0, y_1]"]),
        ("product", "opset=14+y.allowzero=1", ["Reshape-14", "allowzero=1"]),
        ("product", "opset=21+float32=int32", ["Relu-14", "a: int32[2, 3]"]),
    ],
)
def test_a_label_says_what_is_changed(own, name, change, shown):
    text = describe_program(planned(name, own)[change].build(own, 0).program)
    assert [part for part in shown if part not in text] == [], text


@pytest.mark.parametrize("name", ["centred", "product"])
def test_every_case_is_valid_and_has_a_plain_id(own, name):
    plans = list(pattern_plans(name, own))
    assert len({plan.id.lower() for plan in plans}) == len(plans) > 50
    assert [plan.id for plan in plans if shlex.quote(plan.id) != plan.id or "," in plan.id] == []
    for plan in plans:
        case = plan.build(own, 1)
        assert (case.program.opset, case.dtype) == (plan.opset, plan.dtype)
        onnx.checker.check_model(to_onnx(case.program, own), full_check=True)
        answers = expect(case, own).batches[0].alternatives[0].answers
        assert all(answers[value.name].dtype == value.dtype for value in case.program.outputs)


def test_an_empty_name_is_in_the_model(own):
    model = to_onnx(planned("product", own)["g.empty-C"].build(own, 0).program, own)
    assert list(model.graph.node[0].input) == ["a", "b", ""]


def test_each_option_meets_each_near_miss_unless_it_is_shared(own):
    plans = list(pattern_plans("turns", own))

    def options(change, choice):
        return sorted(dict(plan.combination.options)[choice] for plan in plans if plan.change == change)

    assert len(options("plain", "first")) == 9
    assert options("t.output", "first") == ["Abs", "Floor", "Neg"]
    assert set(options("y.alpha=0", "second")) == {"Elu", "LeakyRelu"}
    assert [plan.id for plan in plans if plan.change.startswith("x.")] == []


def test_changes_compose(own):
    draw, depths = random.Random(0), []
    for _ in range(30):
        traced, depth = planned(draw.choice(["centred", "product"]), own)["plain"].traced(own), 0
        for kind in draw.sample(list(KINDS), 4):
            with suppress(InvalidSketch, IndexError):
                traced, depth = trace(draw.choice(list(near_misses(traced, [kind]))).sketch, own), depth + 1
        assert expect(traced.case("composed", "composed"), own).batches
        depths.append(depth)
    assert sum(depth >= 3 for depth in depths) >= 10


def test_the_generator_names_no_op(library):
    for path in (ROOT / "src/opconform/sources/patterns").rglob("*.py"):
        assert set(re.findall(r"""["'](\w+)["']""", path.read_text())).isdisjoint(library.ops), path
