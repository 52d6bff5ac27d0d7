import json
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import onnx
import pytest
from onnx import TensorProto, numpy_helper

from opconform.api.stored_runs import judge_export
from opconform.backends.exported.folder import ReturnedFolder
from opconform.backends.exported.tensors import Unreadable, read_output
from opconform.engine.examiner import Examiner
from opconform.errors import InputError
from opconform.exchange.export import export_suite
from opconform.exchange.returned import open_export
from opconform.sources.catalogue.selection import Selection, select
from support.bundles import Bundle
from support.commands import ROOT, opconform, results

FROZEN = ROOT / "tests/frozen/export-1"
needs_onnxruntime = pytest.mark.skipif(not find_spec("onnxruntime"), reason="needs onnxruntime")


def export_and_run(folder, *selection):
    done = opconform("export", *selection, "--out", folder)
    assert done.returncode == 0, done.stderr
    subprocess.run([sys.executable, ROOT / "examples/run_exported.py", folder], check=True)


def verdicts(folder):
    fields = ("outcome", "allowed", "elements", "digest", "readings", "mismatch")
    return {result["case"]: [result.get(name) for name in fields] for result in results(folder)}


@needs_onnxruntime
def test_judging_files_agrees_with_the_live_run(tmp_path):
    globs = ["Clip/13/int8/both", "Clip/13/*/both/constant/after-*", "Print/1/bfloat16/*/rank*"]
    globs += ["Clip/*/nan-min", "ThresholdedRelu/22/*/len259", "Print/*/effect"]
    selection = ["--seed", 3, *(part for glob in globs for part in ("--case", glob))]
    export_and_run(tmp_path / "cases", *selection)
    judged = opconform("judge", tmp_path / "cases", "--out", tmp_path / "judged")
    live = opconform("run", "-b", "onnxruntime-cpu", "-j", 1, *selection, "--out", tmp_path / "live")
    assert judged.returncode == live.returncode != 3
    assert verdicts(tmp_path / "judged") == verdicts(tmp_path / "live")
    assert any(result.get("message", "").startswith("it lacks") for result in results(tmp_path / "judged"))
    assert {path.name for path in (tmp_path / "live").iterdir()} >= {
        path.name for path in (tmp_path / "judged").iterdir()
    }
    assert not list((tmp_path / "cases").rglob("output_*"))


@needs_onnxruntime
def test_ops_with_operands_of_any_shape_and_several_outputs(tmp_path, library):
    ops = ("MatMul", "Conv", "Transpose", "Gather", "LayerNormalization")
    suite = select(Selection(ops=ops, dtypes=("float32",)), library)

    def has_every_output(plan):
        return len(suite.build(plan).program.outputs) == len(plan.spec.file.outputs)

    plans = [next(plan for plan in suite.plans if plan.spec.op == op and has_every_output(plan)) for op in ops]
    export_suite(replace(suite, plans=plans), tmp_path)
    subprocess.run([sys.executable, ROOT / "examples/run_exported.py", tmp_path], check=True)
    for last_output in tmp_path.glob("LayerNormalization*/*/actual_2.pb"):
        _rewritten(lambda array: array * 2)(last_output)
    judged = {result.op: result for result in judge_export(tmp_path, jobs=1).results}
    assert [judged[op].outcome for op in ops] == ["pass", "pass", "pass", "pass", "wrong-value"]
    assert judged["LayerNormalization"].mismatch.output == suite.build(plans[-1]).program.outputs[2].name


@needs_onnxruntime
@pytest.mark.thorough
def test_certifying_files_agrees_with_the_live_certificate(tmp_path):
    cases, key, claim = tmp_path / "cases", tmp_path / "key", tmp_path / "claim.yaml"
    claim.write_text("format: 1\ndtypes: float32\nopsets: 10\n")
    opconform("keygen", "--out", key)
    scope = ("--profile", "onnx-core", "--seed", 9, "--claim", claim)
    export_and_run(cases, *scope)
    (cases / "device.yaml").write_text("format: 1\nname: phone\ndevice: Pixel\n")

    def certify(out, *arguments):
        return opconform("certify", *arguments, "--key", key, "--out", tmp_path / out)

    assert certify("files.zip", "--from", cases, "--claim", claim).returncode == 0
    assert certify("live.zip", "-b", "onnxruntime-cpu", *scope).returncode == 0
    files, live = Bundle(tmp_path / "files.zip"), Bundle(tmp_path / "live.zip")
    for name in ("verdict", "summary", "cases", "seed"):
        assert files.certificate[name] == live.certificate[name]
    assert files.files["outputs/ThresholdedRelu.bin"] == live.files["outputs/ThresholdedRelu.bin"]
    assert "phone; Pixel" in opconform("verify", tmp_path / "files.zip", "--key", f"{key}.pub").stdout

    claim.write_text("format: 1\ndtypes: [float32, float16]\nopsets: 10\n")
    wider = certify("wider.zip", "--from", cases, "--claim", claim)
    assert (wider.returncode, "it was not exported" in wider.stdout) == (3, True)
    assert not (tmp_path / "wider.zip").exists()


def test_the_frozen_export_is_still_judged(tmp_path):
    assert opconform("judge", FROZEN, "--out", tmp_path).returncode == 0
    assert [(result["outcome"], result["elements"]) for result in results(tmp_path)] == [("pass", 259)]


def test_the_frozen_export_of_format_2_is_still_judged():
    judged = judge_export(FROZEN.with_name("export-2"), jobs=1).results
    assert {result.case: (result.outcome, result.allowed) for result in judged} == {
        "Clip/13/int8/both/fed/len259": ("pass", False),
        "Clip/6/float16/inverted/attribute/after-conv": ("unjudged", False),
        "Clip/6/float16/negative/attribute/after-relu": ("error", False),
        "Clip/13/float64/both/constant/after-conv": ("unsupported", True),
    }


@pytest.fixture(scope="module")
def frozen_suite():
    return open_export(FROZEN).suite


def _rewritten(change):
    return lambda path: onnx.save_tensor(
        numpy_helper.from_array(change(numpy_helper.to_array(onnx.load_tensor(path)))), path
    )


def _listed(path):
    array = numpy_helper.to_array(onnx.load_tensor(path))
    onnx.save_tensor(TensorProto(dims=array.shape, data_type=TensorProto.FLOAT, float_data=array), path)


def _external(path):
    tensor = onnx.load_tensor(path)
    (path.parent / "data").write_bytes(tensor.raw_data)
    onnx.external_data_helper.set_external_data(tensor, "data")
    tensor.ClearField("raw_data")
    onnx.save_tensor(tensor, path)


def _noted(name):
    return lambda path: (path.unlink(), (path.parents[1] / name).write_bytes(b"\xef\xbb\xbfwhy\xff\r\n"))


RETURNS = {
    "in a typed field": (_listed, "pass"),
    "without its inputs": (lambda path: [sent.unlink() for sent in path.parent.glob("input_*")], "pass"),
    "missing": (lambda path: path.unlink(), "not-run"),
    "folder missing": (lambda path: shutil.rmtree(path.parents[1]), "not-run"),
    "empty": (lambda path: path.write_bytes(b""), "not-run"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:-3]), "not-run"),
    "junk": (lambda path: path.write_bytes(b"\xff" * 99), "not-run"),
    "no data": (lambda path: onnx.save_tensor(TensorProto(dims=[2**40], data_type=1), path), "not-run"),
    "data elsewhere": (_external, "not-run"),
    "other input": (lambda path: shutil.copy(path, path.parent / "input_0.pb"), "not-run"),
    "other model": (lambda path: (path.parents[1] / "model.onnx").write_bytes(b"x"), "not-run"),
    "the input": (lambda path: shutil.copy(path.parent / "input_0.pb", path), "wrong-value"),
    "widened": (_rewritten(lambda array: array.astype(np.float64)), "wrong-dtype"),
    "complex": (_rewritten(lambda array: array.astype(np.complex64)), "wrong-dtype"),
    "reshaped": (_rewritten(lambda array: array[None]), "wrong-shape"),
    "one too many": (lambda path: shutil.copy(path, path.with_name("actual_1.pb")), "error"),
    **{f"{name}.txt": (_noted(f"{name}.txt"), name) for name in ("unsupported", "error", "crash", "timeout")},
}


@pytest.mark.parametrize("name", RETURNS)
def test_what_comes_back(frozen_suite, tmp_path, name):
    change, outcome = RETURNS[name]
    folder = shutil.copytree(FROZEN, tmp_path / "cases")
    change(*folder.rglob("actual_0.pb"))
    (examination,) = Examiner(ReturnedFolder(folder), frozen_suite.library).examine(
        [frozen_suite.build(*frozen_suite.plans)]
    )
    assert (examination.verdict.outcome, examination.verdict.allowed) == (outcome, False)


def test_a_listed_value_does_not_wrap_into_the_right_one(tmp_path):
    onnx.save_tensor(TensorProto(dims=[1], data_type=TensorProto.INT8, int32_data=[-3]), tmp_path / "fits.pb")
    assert read_output(tmp_path / "fits.pb").array.tolist() == [-3]
    onnx.save_tensor(TensorProto(dims=[1], data_type=TensorProto.INT8, int32_data=[262]), tmp_path / "wraps.pb")
    with pytest.raises(Unreadable):
        read_output(tmp_path / "wraps.pb")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest: manifest.update(format=3), "format 3 is not known"),
        (lambda manifest: manifest["cases"].update({"Clip/13/gone": None}), "does not generate"),
        (lambda manifest: next(iter(manifest["cases"].values())).update(folder="../x"), "not an export's manifest"),
    ],
)
def test_a_bad_manifest(tmp_path, change, cause):
    manifest = json.loads((FROZEN / "manifest.json").read_text())
    change(manifest)
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match=cause):
        open_export(tmp_path)


def test_export_keeps_to_empty_folders_and_to_extensions_asked_for(tmp_path):
    selection = ("--case", "Clip/13/int8/both/*/vector-bounds", "--out", tmp_path)
    for more, status, words in [
        ((), 2, "no selected case is valid ONNX"),
        (("--extension", "vector-bounds"), 0, "Wrote 2 cases"),
        (("--extension", "vector-bounds"), 2, "not empty"),
    ]:
        done = opconform("export", *selection, *more)
        assert (done.returncode, words in done.stdout + done.stderr) == (status, True), done.stderr
    unanswered = opconform("judge", tmp_path, "--out", tmp_path / "judged", "--exit-zero")
    assert (unanswered.returncode, "actual_0.pb is missing" in unanswered.stdout) == (3, True)


def test_a_users_spec_travels_with_the_export(tmp_path):
    spec = "format: 1\nop: Copy\nsignatures: {13: {T: [int8]}}\ninputs: {x: T}\noutputs: {y: T}\nmeaning: {y: x}\n"
    (tmp_path / "mine.yaml").write_text(spec + "onnx: false\nexported_as: {op: Identity, opset: 13}")
    done = opconform("export", "--specs", "mine.yaml", "--case", "Copy/*/len259", "--out", "cases", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    (tmp_path / "mine.yaml").unlink()
    folder = (tmp_path / "cases").rename(tmp_path / "back")
    for path in list(folder.rglob("input_0.pb")):
        shutil.copy(path, path.with_name("actual_0.pb"))
    assert opconform("judge", folder, "--out", tmp_path / "judged").returncode == 0
