import json
import statistics

import jsonschema
import onnx
import pytest

from opconform.graph.onnx_model import to_onnx
from opconform.lint.examples import check_examples
from opconform.lint.onnx_schema import compare_with_onnx
from opconform.lint.preflight import preflight
from opconform.oracle.answers import expect
from opconform.resources import bundled
from opconform.sources.catalogue.selection import Selection, select
from opconform.spec.profiles import load_profile
from opconform.spec.schema import spec_schema
from opconform.yamlfile import read_yaml

FILES = sorted(bundled("specs").glob("*.yaml"))
ONNX_OPS = [*load_profile("onnx-elementwise").ops, *load_profile("onnx-reductions").ops]


@pytest.fixture(scope="module")
def everything(library):
    return select(Selection(profile="all"), library)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_spec_lints_clean(path, library, thorough):
    spec = library[path.stem]
    assert spec.op == path.stem
    if thorough or path in FILES[::25]:
        assert list(map(str, preflight(spec, library))) == []
    else:  # without the trial of its cases
        assert list(map(str, compare_with_onnx(spec))) == []
        check_examples(spec)
    assert spec.file.examples
    assert spec.tolerance is None or spec.tolerance.source


def test_the_json_schema_is_current():
    assert (bundled("specs") / "spec.schema.json").read_text() == spec_schema(), (
        "run: python -m opconform.spec.schema > specs/spec.schema.json"
    )


def test_every_spec_fits_the_json_schema_and_a_wrong_one_does_not():
    validator = jsonschema.Draft202012Validator(json.loads(spec_schema()))
    written = {path.stem: json.loads(json.dumps(read_yaml(path).data)) for path in FILES}
    assert {op: error.message for op, data in written.items() for error in validator.iter_errors(data)} == {}
    assert not validator.is_valid({**written["Exp"], "acuracy": "exact"})
    assert not validator.is_valid({**written["Exp"], "accuracy": {"ulp": 3}})
    assert not validator.is_valid({key: value for key, value in written["Exp"].items() if key != "extends"})


def test_the_two_profiles_hold_every_elementwise_op_and_reduction_of_onnx(library):
    specified = [op for op in library.ops if library[op].file.onnx and not library[op].general]
    assert sorted(ONNX_OPS) == specified
    assert len(ONNX_OPS) >= 80
    assert all(library[op].elementwise for op in load_profile("onnx-elementwise").ops)


def test_a_typical_elementwise_op_or_reduction_has_a_short_spec():
    lengths = [len(path.read_text().splitlines()) for path in FILES if path.stem in ONNX_OPS]
    assert statistics.quantiles(lengths, n=4)[2] < 30


@pytest.mark.thorough
def test_models_pass_the_full_checker_with_the_shapes_that_the_oracle_gives(everything):
    samples = {}
    for plan in everything.plans:
        op, version, dtype, setting, form, layout = plan.id.split("/")
        if plan.is_onnx and op != "Clip" and layout != "every-value" and not plan.spec.general:
            samples.setdefault((op, version, dtype), plan)
            samples.setdefault((op, setting, form, None if plan.combination else layout), plan)
    for plan in samples.values():
        case = everything.build(plan)
        onnx.checker.check_model(to_onnx(case.program, everything.library), full_check=True)
        if not plan.spec.elementwise or plan.layout.operands:
            declared = case.program.outputs[0]
            answer = expect(case, everything.library).batches[0].alternatives[0].answers[declared.name]
            sizes = zip(declared.shape, answer.value.shape[1:], strict=True)
            assert all(isinstance(size, str) or size == given for size, given in sizes), plan.id


@pytest.mark.thorough
def test_libyaml_reads_every_shipped_file_as_a_users_copy_would_be_read(tmp_path):
    for path in sorted(bundled("specs").rglob("*.yaml")):
        (tmp_path / "copy.yaml").write_bytes(path.read_bytes())
        assert repr(read_yaml(path).data) == repr(read_yaml(tmp_path / "copy.yaml").data), path
