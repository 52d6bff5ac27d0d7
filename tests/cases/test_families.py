"""Families as a user writes them."""

import re
from pathlib import Path
from textwrap import indent

import numpy as np
import onnx
import pytest

from opconform import dtypes
from opconform.errors import InputError
from opconform.graph.digest import case_digest
from opconform.graph.onnx_model import to_onnx
from opconform.lint.preflight import preflight
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.random_data import indices, patterned
from opconform.sources.catalogue.selection import plans_of
from opconform.sources.catalogue.values import random_words
from opconform.spec.library import Library
from opconform.spec.numbers import narrow, widen

MANUAL = (Path(__file__).parents[2] / "docs/cases.md").read_text()
REDUCTION = """\
format: 2
op: ReduceMax
extends: reduce
signatures: {13: {T: [float32, int32]}, 18: {T: [float32, float16, int32]}}
meaning: {y: largest(x)}
"""
SOFTMAX = "format: 2\nop: Softmax\nextends: along-axis\nsignatures: {13: {T: [floats]}}\nmeaning: {y: x}\n"


def cases_of(tmp_path, text, named="own", seed=0):
    (tmp_path / "spec.yaml").write_text(text)
    library = Library([tmp_path])
    plans = [plan for plan in plans_of(library.user_specs[0], library) if f"/{named}" in plan.id]
    cases = {plan.id: build_case(plan, library, seed) for plan in plans}
    for case in cases.values():
        onnx.checker.check_model(to_onnx(case.program, library), full_check=True)
    return cases


def family(*lines):
    return REDUCTION + "families:\n  own:\n    why: To try it.\n" + indent("\n".join(lines), "    ")


def test_the_first_family_of_the_manual_gives_the_id_that_it_says(tmp_path):
    cases = cases_of(tmp_path, SOFTMAX + re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[0], "rows")
    case = cases[re.search(r"`(Softmax/13/\S+)`", MANUAL)[1]]
    assert case.program.nodes[0].attributes == {"axis": 0}
    assert case.runs[0]["x"].shape == (5, 8)
    assert (case.runs[0]["x"] < 0).all()
    assert {case.dtype for name, case in cases.items() if "width8" in name} == {"float32"}


def test_one_name_gives_an_attribute_or_an_input_and_only_where_the_version_has_it(tmp_path):
    text = family("choices: {axes: [[0], [1, 0]], noop_with_empty_axes: [null, 0]}", "inputs: {x: {shape: [2, 3]}}")
    programs = [case.program for case in cases_of(tmp_path, text).values()]
    shapes = {(program.opset, *program.nodes[0].attributes, len(program.constants)) for program in programs}
    assert shapes == {(13, "axes", 0), (18, 1), (18, "noop_with_empty_axes", 1)}
    assert {program.opset for program in programs if program.inputs[0].dtype == "float16"} == {18}


def test_an_id_keeps_its_bytes_when_the_family_grows_and_only_the_seed_changes_them(tmp_path):
    def digests(widths, seed=0):
        text = family(f"choices: {{width: {widths}, along: [0, 1]}}", "inputs: {x: {shape: [2, width]}}")
        return {name: case_digest(case) for name, case in cases_of(tmp_path, text, seed=seed).items()}

    few, more, reseeded = digests([3, 4]), digests([5, 4, 3]), digests([3, 4], seed=1)
    assert few.keys() & more.keys()
    assert all(few[name] == more[name] for name in few.keys() & more.keys())
    assert few.keys() == reseeded.keys()
    assert not set(few.values()) & set(reseeded.values())


def test_sizes_that_depend_on_the_run_are_dynamic_and_must_meet_the_constraints_in_every_run(tmp_path):
    text = family(
        "choices: {step: [1, -2]}",
        "define: {runs: 3, along: 0, width: 3 + step * run}",
        "require: [width > 0]",
        "inputs: {x: {shape: [2, width]}}",
    )
    for name, case in cases_of(tmp_path, text).items():
        assert name.endswith("step1")
        assert (case.program.inputs[0].shape, case.program.outputs[0].shape) == ((2, "n0"), (1, "n0"))
        assert case.program.dimensions == {"n0": (3, 5)}
        assert [run["x"].shape for run in case.runs] == [(2, 3), (2, 4), (2, 5)]


def test_a_main_dtype_meets_every_pair_by_itself(tmp_path):
    text = family(
        "choices: {rows: [1, 2, 3], width: [1, 2, 3]}", "main_dtypes: [float32]", "inputs: {x: {shape: [rows, width]}}"
    )
    assert len({case.runs[0]["x"].shape for case in cases_of(tmp_path, text).values() if case.dtype == "float32"}) == 9


@pytest.mark.parametrize("keys", ["", ", expose: true", ", unused: true"])
def test_a_scenario_of_format_2_may_put_a_reduction_in_a_chain(tmp_path, keys):
    scenario = f"{{why: Fused., before: [{{op: Abs}}], after: [{{op: Neg}}], shapes: [[3, 5]]{keys}}}"
    text = f"{REDUCTION}scenarios: {{own: {scenario}}}"
    chains = {tuple(node.op for node in case.program.nodes) for case in cases_of(tmp_path, text).values()}
    assert chains == {("Abs", "ReduceMax", "Neg")}
    with pytest.raises(InputError, match="a reduction cannot have 'before'"):
        cases_of(tmp_path, text.replace("format: 2", "format: 1"))


X = "inputs: {x: {shape: [2, 3]}}"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["choices: {keepdim: [0, 1]}", X], "'keepdim' is no operand, and nothing uses it. Did you mean 'keepdims'?"),
        (["inputs: {x: {shape: [widht]}}", "choices: {width: [1]}"], "unknown name 'widht'. Did you mean 'width'?"),
        (["define: {a: b, b: a}", "inputs: {x: {shape: [a]}}"], "defined in a circle"),
        (["define: {run: 2}", X], "the name 'run' is taken"),
        (["choices: {axes: {one: [0]}, keepdims: {one: 1}}", X], "two options are called 'one'"),
        (["choices: {a: {p: {keepdims: 0}}, keepdims: [1]}", X], "'keepdims' is already given by the choice 'a'"),
        (["choices: {T: [flaot32]}", X], "unknown dtype 'flaot32'"),
        (["crossed: [U]", X], "unknown choice 'U'"),
        (["strength: 2"], "ReduceMax requires 'x'"),
        (["inputs: {z: {shape: [1]}}"], "unknown input 'z'"),
        (["inputs: {x: {pattern: mixed}}"], "needs a 'shape', 'values' or a 'fill'"),
        (["inputs: {x: {shape: [2], role: index}}"], "'role: index' and 'size' go together"),
        (["inputs: {x: {shape: [2], when: true}}"], "'x' is not optional"),
        (["inputs: {x: {shape: [2], fill: exp(value)}}"], "exp() differs among processors"),
        (["inputs: {x: {shape: [2, -1]}}"], "integers from 0 to 16,777,216 are needed, and it gives [2, -1]"),
        (["inputs: {x: {shape: [2**20, 2**20]}}"], "past the limit of 16,777,216 elements"),
        (["inputs: {x: {shape: [2], pattern: fed}}"], "a pattern is needed: mixed, positive"),
        (["inputs: {x: {shape: [2], form: constant}}"], "no input is fed"),
        (["inputs: {x: {values: [1], keep: value > 1}}"], "no listed value is left"),
        (["define: {keepdims: 0.5}", X], "'keepdims' takes one int64"),
        (["define: {along: 2}", X], "the axes do not fit the shape [2, 3]"),
        (["require: [3]", X], "a condition must be true or false"),
        (["after: [{op: Rleu}]", X], "unknown op 'Rleu'. Did you mean 'Relu'?"),
        (["after: [{op: ReduceSum}]", X], "ReduceSum is not elementwise"),
        (["after: [{op: Add, inputs: {b: {shape: [7]}}}]", X], "'b' of Add does not broadcast to [1, 1]"),
    ],
)
def test_a_faulty_family_is_refused_with_its_line_and_cause(tmp_path, lines, cause):
    with pytest.raises(InputError) as raised:
        cases_of(tmp_path, family(*lines))
    assert cause in raised.value.cause
    assert (raised.value.place.path.name, raised.value.place.line >= 7) == ("spec.yaml", True)


def test_lint_warns_of_a_family_that_gives_no_case(tmp_path):
    (tmp_path / "spec.yaml").write_text(family("choices: {T: [float16]}", "opsets: [13]", X))
    library = Library([tmp_path])
    assert "the family 'own' gives no case" in [warning.cause for warning in preflight(library["ReduceMax"], library)]


@pytest.mark.parametrize("name", ["last", "long"])
def test_a_family_cannot_take_a_name_that_a_glob_would_read_otherwise(tmp_path, name):
    with pytest.raises(InputError, match="already stands for a setting or a dtype"):
        cases_of(tmp_path, family(X).replace("  own:", f"  {name}:"))


def test_format_1_has_no_families(tmp_path):
    with pytest.raises(InputError, match="'families' needs 'format: 2'"):
        cases_of(tmp_path, family(X).replace("format: 2", "format: 1"))


WORDS = random_words("any", 33 * 4099).reshape(33, 4099)


@pytest.mark.parametrize("dtype", dtypes.GROUPS["floats"])
def test_the_patterns_are_what_the_manual_says(dtype):
    made = {
        name: widen(narrow(patterned(name, WORDS, dtype), dtype)) for name in ("mixed", "sparse", "exact", "with_nan")
    }
    last_bits = narrow(made["mixed"], dtype).view(dtypes.bits_type(dtype)) & 1
    assert 0.2 < last_bits.mean() < 0.6
    assert set((made["sparse"] != 0).sum(1)) <= {5, 6}
    assert (made["exact"] == np.rint(made["exact"])).all()
    assert 0 < 3 * np.abs(made["exact"]).sum(1).max() + 3 <= 2 / float(dtypes.float_info(dtype).eps)
    assert np.isnan(made["with_nan"]).sum() == 1


@pytest.mark.parametrize(
    ("pattern", "ends"), [("positive", (0, 999)), ("negative", (-1000, -1)), ("mixed", (-1000, 999))]
)
def test_indices_stay_in_range_and_reach_both_ends(pattern, ends):
    made = indices(pattern, WORDS[:1, :9], 1000)
    assert (made.min(), made.max()) == ends


def test_two_choices_of_forms_may_have_the_same_options(tmp_path):
    text = family(
        "opsets: [18]",
        "crossed: [x_form, axes_form]",
        "choices: {T: [float32], x_form: [fed], axes_form: [constant, fed]}",
        "define: {axes: [0]}",
        "inputs: {x: {shape: [2, 3], form: x_form}, axes: {form: axes_form}}",
    )
    assert {name.split("/")[4] for name in cases_of(tmp_path, text)} == {"fed", "fed-constant"}
