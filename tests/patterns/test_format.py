"""Patterns as users write them."""

import re

import pytest

from opconform.api.inspection import lint_specs, select_cases
from opconform.graph.digest import case_digest
from support.commands import ROOT

FROZEN = ROOT / "tests/frozen/pattern-1"
SOUND = """\
format: 1
pattern: mine
why: Two in a row become one.
source: https://example.org/rewrite
choices:
  op: [Add, Mul]
inputs:
  x: [2, 3]
constants:
  c: 1.5
graph: |
  t = $op(x, c)
  y = Neg(t)
skip: {"*": They take time.}
"""


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "mine.yaml").write_bytes(text.encode())
        return tmp_path / "mine.yaml"

    return save


def cases(path, name="mine", seed=0):
    suite = select_cases(ops=name, specs=str(path), seed=seed)
    return {plan.id: suite.build(plan) for plan in suite.plans}


def digests(path, name="mine"):
    return {case_id: case_digest(case) for case_id, case in cases(path, name).items()}


def test_the_frozen_sample_still_makes_its_cases():
    stored = dict(line.split() for line in (FROZEN / "digests.txt").read_text().splitlines())
    made = digests(FROZEN, "pad-pool-sample")
    assert {case_id: made.get(case_id, "")[:16] for case_id in stored} == stored


def test_the_manuals_examples_lint(tmp_path):
    examples = re.findall(r"```yaml\n(format: 1.*?)```", (ROOT / "docs/patterns.md").read_text(), re.DOTALL)
    for number, text in enumerate(examples):
        (tmp_path / f"{number}.yaml").write_text(text)
    report = lint_specs([tmp_path])
    assert (len(report.files), report.errors, report.warnings) == (2, [], [])


def test_a_file_as_people_save_it_gives_the_same_cases(saved):
    clean = digests(saved(SOUND))
    untidy = SOUND.replace("mine", " Mine ").replace("c: 1.5", "c: {type: ' FP32 ', value: 15e-1}")
    untidy = untidy.replace("Neg(t)", "Neg (t)  # not $this, nor }")
    untidy = untidy.replace("x: [2, 3]", "x: {shape: [2, 3], data: Quarters}")
    assert list(clean) == ["mine/13/float32/Add/plain", "mine/13/float32/Mul/plain"]
    assert digests(saved("\ufeff" + untidy.replace("\n", "\r\n"))) == clean


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("format: 1", "format: 2", 1, "format: should be 1"),
        ("pattern: mine", "pattern: soft-max", 2, "is the name of an op"),
        ("pattern: mine", "patern: mine", 2, "Did you mean 'pattern'?"),
        ("[Add, Mul]", "[Add, Mull]", 12, "unknown op 'Mull'. Did you mean 'Mul'?"),
        ("[Add, Mul]", "[Add, And]", 6, "the option 'And' gives no valid case"),
        ("[Add, Mul]", "{one: Add, One: Mul}", 5, "two of its graphs have the options 'one'"),
        ("[Add, Mul]", "{again: $op}", 11, "inside more than 3 other texts"),
        ("$op", "$opp", 11, "no option gives '$opp' here. Did you mean 'op'?"),
        ("Neg(t)", "Neg(t", 13, "its graph cannot be read at 'y = Neg(t': Expected character ) not found."),
        ("(x, c)", "(x, 2)  # twice", 12, "at 't = Add(x, 2)'"),
        ("Neg(t)", "Neg(t) }\n  z = Abs(y)", 13, "This } closes nothing"),
        ("Neg(t)", "com.microsoft.Gelu(t)", 13, "only the ops of ONNX's default domain"),
        ("Neg(t)", "Gelu(t)", 13, "opset 13 does not have this op"),
        ("[Add, Mul]", "{a: {op: Add, 1: 2}}", 6, "1 is no name"),
        ("c: 1.5", "c: {value: [1, 2, 3, 4], shape: [3]}", 10, "4 elements, and its shape has room for 3"),
        ("c: 1.5", "c: {value: [], shape: [3]}", 10, "0 elements"),
        ("[2, 3]\nconstants:\n  c: 1.5", "[2000, 1]\nconstants:\n  c: {shape: [2000]}", 12, "limit of 1,048,576"),
        ("Neg(t)", "Neg(u)", 13, "no earlier node gives its input 'u'"),
        ("Neg(t)", "Softmax <axis = 2> (t)", 13, "the Softmax node 'y' is not valid"),
        ("y = Neg", "t = Neg", 11, "two values have the name 't'"),
        ("c: 1.5", "c: [1, 2]", 12, "do not broadcast"),
        ("c: 1.5", "c: [[1, 2], [3]]", 10, "Rows must be equally long"),
        ("c: 1.5", "c: {value: 1, data: whole}", 10, "would do nothing"),
        ("c: 1.5", "x: 1.5", 10, "both an input and a constant"),
        ("x: [2, 3]", "x: [2, -3]", 8, "greater than or equal to 0"),
        ("x: [2, 3]", "x: [99999, 99999]", 8, "limit"),
        ("x: [2, 3]", "x: {shape: [2], data: negativ}", 8, "Did you mean 'negative'?"),
        ("x: [2, 3]", "x: {shape: [2], type: flaot32}", 8, "Did you mean 'float32'?"),
        ("x: [2, 3]", "x: {shape: [2], fill: row}", 8, "but not 'row'"),
        ("x: [2, 3]", "x: {shape: [2], fill: 'value[7]'}", 8, "value[7]"),
        ("x: [2, 3]", "x: {shape: [2], dynamic: [1]}", 8, "'dynamic' lists axes of an input"),
        ("choices:", "opsets: [13, 999]\nchoices:", 5, "opset 999"),
        ("choices:", "dtypes: [float32, uint8]\nchoices:", 5, "the dtype uint8 gives no valid case"),
        ("choices:", "outputs: [z]\nchoices:", 12, "no node gives the output 'z'"),
        ("choices:", "shared: [ops]\nchoices:", 5, "unknown choice 'ops'"),
        ("choices:", "variants: {flat: {inputs: {x: {type: bool}}}}\nchoices:", 5, "the variant 'flat' gives no valid"),
        # Every answer passes where an infinity is cast to an integer.
        ("Neg(t)", "Sub(t, t)\n  f = Div(c, y)\n  z = Cast <to = $int8> (f)", 11, "nothing is judged"),
    ],
)
def test_a_fault_is_named_with_its_line(saved, old, new, line, words):
    path = saved(SOUND.replace(old, new))
    (error,) = lint_specs([path]).errors
    assert words in error.cause
    assert str(error.place) == f"{path}:{line}"


def test_too_many_options_are_refused(saved):
    choices = "".join(f"  n{place}: {list(range(1, 61))}\n" for place in range(4))
    path = saved(SOUND.replace("choices:\n", f"choices:\n{choices}").replace("1.5", "[$n0, $n1, $n2, $n3]"))
    (error,) = lint_specs([path]).errors
    assert "more than 4,096 graphs" in error.cause


def test_options_that_are_empty_cannot_multiply_without_end(saved):
    choices = f"{{a: Add{'$b' * 3000}}}\n  b: {{a: {'$e' * 3000}}}\n  e: {{a: }}"
    (error,) = lint_specs([saved(SOUND.replace("[Add, Mul]", choices))]).errors
    assert "with its options filled in, it has more than" in error.cause


def test_a_number_in_the_graph_is_read_as_people_type_it(saved):
    def with_alpha(alpha):
        return digests(saved(SOUND.replace("Neg(t)", f"Elu <alpha = {alpha}> (t)")))

    assert with_alpha("0.5") == with_alpha(".5") == with_alpha("5e-1") != with_alpha("5")


def test_a_name_that_would_break_an_id_is_refused_where_it_goes_into_one(saved):
    text = SOUND.replace("y = Neg", '"/layer#1/out" = Neg')
    assert cases(saved(text))["mine/13/float32/Add/plain"].program.outputs[0].name == "/layer#1/out"
    (error,) = lint_specs([saved(text.partition("skip:")[0])]).errors
    assert ("only letters, digits and _" in error.cause, error.place.line) == (True, 13)


def test_a_variants_misspelt_tensor_is_a_warning(saved):
    report = lint_specs([saved(SOUND + "variants:\n  twice: {constants: {cc: 2}}\n")])
    assert [(warning.cause, warning.place.line) for warning in report.warnings] == [("no graph uses 'cc'", 16)]


def test_what_no_graph_uses_is_a_warning(saved):
    report = lint_specs([saved(SOUND.replace("  c: 1.5", "  c: 1.5\n  spare: 2"))])
    assert [(warning.cause, warning.place.line) for warning in report.warnings] == [("no graph uses 'spare'", 11)]


def test_a_graph_is_written_once_for_all_its_opsets(saved):
    text = SOUND.replace("Neg(t)", "ReduceMax <axes = [1]> (t)").replace("choices:", "opsets: [13, 18]\nchoices:")
    old, new = (cases(saved(text))[f"mine/{opset}/float32/Add/plain"].program for opset in (13, 18))
    assert (old.nodes[1].attributes, new.nodes[1].attributes) == ({"axes": (1,)}, {})
    assert {constant.name: constant.array.tolist() for constant in new.constants}[new.nodes[1].inputs["axes"]] == [1]


def test_the_seed_changes_the_random_elements_alone(saved):
    first, second = (cases(saved(SOUND), seed=seed)["mine/13/float32/Add/plain"] for seed in (0, 1))
    assert first.runs[0]["x"].tolist() != second.runs[0]["x"].tolist()
    assert first.program.constants[0].array == second.program.constants[0].array == 1.5
