import re
import subprocess
import sys
import xml.etree.ElementTree as ET

import pytest

from support.commands import ROOT, lines, opconform, results

ONE = "Clip/13/float32/min-only/constant/len67"
ADAPTER = re.search(r"```python\n(.*?)```", (ROOT / "docs/guides/add-a-backend.md").read_text(), re.S)[1]


@pytest.fixture(scope="module")
def real_run(tmp_path_factory):
    out = tmp_path_factory.mktemp("core")
    return opconform("run", "-b", "onnxruntime-cpu", "-b", "torch-cpu", "--out", out), out


def _failures(out, backend):
    ok = ("pass", "unjudged", "unsupported")
    return [
        r for r in results(out) if r["backend"] == backend and r["outcome"] not in ok and "/pinned/" not in r["case"]
    ]


def test_core_runs_whole_on_the_real_backends(real_run):
    process, out = real_run
    first, *_, last = lines(out)
    assert process.returncode == 1, process.stderr
    assert (first["type"], first["format"], last["type"]) == ("run", 1, "end")
    assert len({(r["backend"], r["case"]) for r in results(out)}) == len(results(out)) == 2 * first["cases"]
    assert all({"op", "dtype", "outcome", "elements", "cause"} <= r.keys() for r in results(out))
    assert all(backend["version"] and backend["device"] for backend in first["backends"])
    assert str(out / "report.html") in process.stdout
    assert len(process.stdout.splitlines()) <= 60
    assert len(list(ET.parse(out / "junit.xml").iter("failure"))) > 0
    assert "ThresholdedRelu" in (out / "summary.md").read_text()


def test_the_generator_finds_onnx_runtimes_relu_clip_refusal_and_nothing_else(real_run):
    failures = _failures(real_run[1], "onnxruntime-cpu")
    assert {(r["outcome"], r["case"].rpartition("/")[2]) for r in failures} == {("error", "after-relu")}
    assert {"float64", "int32"} <= {r["dtype"] for r in failures}


def test_the_generator_finds_torchs_threshold_of_nan(real_run):
    failures = _failures(real_run[1], "torch-cpu")
    element = next(r for r in failures if r["case"].endswith("float32/default/plain/len259"))["mismatch"]["elements"][0]
    assert [element["inputs"]["x"]["text"], element["expected"][0]["value"]["text"]] == ["nan", "0.0"]
    assert element["actual"]["text"] == "nan"
    assert {r["op"] for r in failures} == {"ThresholdedRelu"}


def test_bfloat16_and_printing_run_where_the_backend_has_them(real_run):
    outcomes = {(r["backend"], r["case"]): r["outcome"] for r in results(real_run[1])}
    assert outcomes["onnxruntime-cpu", "Print/1/bfloat16/default/plain/every-value"] == "pass"
    assert outcomes["torch-cpu", "Clip/13/bfloat16/both/fed/every-value"] == "pass"
    assert outcomes["torch-cpu", "Print/1/float32/message/attribute/effect-order"] == "pass"
    assert outcomes["torch-cpu", "Print/1/float64/default/plain/payload-rank0"] == "pass"
    assert outcomes["onnxruntime-cpu", "Print/1/float32/message/attribute/effect-order"] == "unsupported"


def test_the_refusal_goes_away_with_the_optimiser_off(tmp_path):
    backend = "onnxruntime-cpu, Optimize=False"
    process = opconform("run", "-b", backend, "--case", "clip/13/F64/*/after-relu", "--out", tmp_path)
    assert process.returncode == 0
    assert {(r["backend"], r["outcome"]) for r in results(tmp_path)} == {(backend, "pass")}
    assert lines(tmp_path)[0]["backends"][0]["settings"]["optimize"] is False


def test_the_documented_adapter_and_the_bridge_work(tmp_path):
    (tmp_path / "onnxruntime.py").write_text(ADAPTER)  # named so as to shadow its library, if it could
    (tmp_path / "declines.py").write_text(
        "from onnx.backend.base import Backend\n"
        "class Mine(Backend):\n"
        "    @classmethod\n"
        "    def prepare(cls, model, device='CPU'): raise NotImplementedError('later')\n"
    )
    own = opconform("run", "-b", tmp_path / "onnxruntime.py", "--case", ONE, "--out", tmp_path / "own")
    assert own.returncode == 0, own.stdout
    assert len(ADAPTER.splitlines()) < 50
    (tmp_path / "onnxruntime.py").unlink()
    bridged = opconform(
        "run", "-b", "onnx:onnxruntime.backend", "-b", "onnx:declines:Mine", "--case", ONE, cwd=tmp_path
    )
    outcomes = {r["backend"]: r["outcome"] for r in results(tmp_path / "reports/latest")}
    assert outcomes == {"onnx:onnxruntime.backend": "pass", "onnx:declines:Mine": "unsupported"}
    assert bridged.returncode == 3


def test_a_users_spec_runs_with_no_python(tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "format: 1\nop: Neg\nsignatures: {13: {T: [float32]}}\ninputs: {x: T}\noutputs: {y: T}\nmeaning: {y: -x}\n"
    )
    run = ["run", "-b", "onnxruntime-cpu", "--specs", tmp_path, "--op", "neg", "--out", tmp_path / "out"]
    assert opconform(*run).returncode == 0
    assert {r["outcome"] for r in results(tmp_path / "out")} == {"pass"}
    (tmp_path / "mine.yaml").write_text((tmp_path / "mine.yaml").read_text().replace("-x", "x"))
    assert opconform(*run, "--exit-zero").returncode == 0
    assert "wrong-value" in {r["outcome"] for r in results(tmp_path / "out")}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["run", "--op", "Clipp"], "Did you mean 'Clip'?"),
        (["run", "--dtype", "float31"], "Did you mean 'float32'?"),
        (["run", "-b", "torch-cpx"], "Did you mean 'torch-cpu'?"),
        (["run", "-b", "missing.py"], "no such adapter"),
        (["run", "-b", "onnxruntime-cpu,optimise=false"], "unknown option 'optimise'"),
        (["run", "-b", "onnxruntime-cpu,optimize=maybe"], "true or false"),
        (["run", "-b", "onnx-reference", "--python", "nowhere/python"], "interpreter"),
        (["run", "--profile", "kore"], "Did you mean 'core'?"),
        (["run", "--profile", "core@99"], "no version"),
        (["run", "--op", "ThresholdedRelu", "--dtype", "bool"], "no case"),
        (["run", "--opset", "999"], "go from 1 to"),
        (["list", "--op", "Swish", "--opset", "13"], "no case matches --op Swish --opset 13"),
        (["run", "--specs", "absent.yaml"], "absent.yaml"),
        (["run", "--out", "a-file/inside"], "cannot write"),
        (["run", "--update-baseline"], "needs --baseline"),
        (["show", "Clip/13/float32"], "Name one"),
        (["lint", "a-file"], "a-file:1"),
    ],
)
def test_bad_input_gives_status_2_and_one_message(tmp_path, arguments, said):
    (tmp_path / "a-file").touch()
    process = opconform(*arguments, cwd=tmp_path)
    assert process.returncode == 2
    assert said in process.stderr
    assert len(process.stderr.splitlines()) == 1


def test_show_gives_the_program_and_each_reading():
    shown = opconform("show", ONE).stdout
    assert "y = Clip-13(x, min)" in shown
    assert re.search(r"inf +3.4028235e\+38 \(absent-bound/type-range\) or inf \(absent-bound/unbounded\)", shown)


def test_backends_says_why_one_is_not_usable():
    process = opconform("backends", "-b", "onnx-reference", "-b", "onnx:not_a_module")
    assert re.search(r"onnx-reference +usable +onnx \d", process.stdout)
    assert re.search(r"onnx:not_a_module +not usable .*not installed", process.stdout)
    assert process.returncode == 3


def test_help_imports_nothing_heavy():
    probe = "import sys, opconform.cli; print({'numpy', 'onnx', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"


def test_a_terminal_that_is_not_utf8_gets_escapes():
    process = opconform("show", "Print/1/float32/non-ascii/attribute/effect", env={"PYTHONIOENCODING": "ascii"})
    assert process.returncode == 0
    assert "gr\\xf6\\xdfe" in process.stdout
