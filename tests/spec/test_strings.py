"""The string dtype, from the worker to the reports."""

import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import onnx
import pytest

import opconform
from opconform import strings
from opconform.backends.exported.tensors import Unreadable, read_output, tensor_bytes
from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.certificate.invalid import InvalidBundle
from opconform.certificate.observations import StoredObservation, StoredRun, StoredTensor, store_observation
from opconform.engine.examiner import Examination
from opconform.graph.digest import little_endian
from opconform.sources.catalogue.selection import Selection, select
from opconform.verdict.model import Verdict
from support.bundles import Bundle
from support.commands import ROOT, results
from support.commands import opconform as command
from support.stand_ins import right_outputs

TEXTS = ["", "a\0", "\xe9", "<b>", "two  spaces"]
COPIES = "Identity/25/string/*/edges"
HOSTILE = "</script><img src=x onerror=f()>|\x1b[31m\0."
ADAPTER = """
import numpy as np
from opconform.adapter import Adapter, Environment

class Mine(Adapter):
    takes_strings = {takes}

    def environment(self):
        return Environment("mine", "1", "cpu")

    def compile(self, program):
        def run(inputs):
            x = inputs["x"]
            assert x.dtype == object and all(type(item) is str for item in x.flat)
            return [{answer}]

        return run
"""
needs_onnxruntime = pytest.mark.skipif(not find_spec("onnxruntime"), reason="needs onnxruntime")


def adapter(folder, answer, takes=True):
    (folder / "mine.py").write_text(ADAPTER.format(answer=answer, takes=takes))
    return str(folder / "mine.py")


def stored(texts):
    return strings.stored(np.array(texts, object))


def model(text):
    return onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["" : 20]> g {text}')


@pytest.mark.parametrize(
    ("answer", "takes", "outcome"),
    [
        ("x", True, "pass"),
        ("x", False, "unsupported"),
        ("np.frompyfunc(str.encode, 1, 1)(x)", True, "pass"),
        ("x.astype(str)", True, "wrong-value"),  # numpy drops a NUL at the end
        ("np.full(x.shape, b'\\xff', object)", True, "wrong-value"),
        ("np.full(x.shape, None)", True, "wrong-dtype"),
        ("np.zeros(x.shape, np.int64)", True, "wrong-dtype"),
        ("(x.copy(), x.fill(None))[0]", True, "wrong-effect"),
    ],
)
def test_what_an_adapter_may_return(tmp_path, answer, takes, outcome):
    report = opconform.run([adapter(tmp_path, answer, takes)], cases=["Identity/*/string/*/edges"], jobs=1)
    assert outcome in {result.outcome for result in report.results} <= {outcome, "pass"}
    assert not any(result.diagnosis_fault for result in report.results)


def test_a_backends_strings_stay_text_in_every_report_and_its_script_fails(tmp_path):
    backend, out = adapter(tmp_path, f"np.full(x.shape, {HOSTILE!r}, object)"), tmp_path / "out"
    done = command("run", "-b", backend, "--profile", "all", "--case", COPIES, "-j", 1, "--out", out)
    assert done.returncode == 1, done.stderr
    (result,) = results(out)
    assert result["mismatch"]["elements"][0]["actual"]["text"] == repr(HOSTILE)
    files = [path for path in out.rglob("*") if path.suffix in (".html", ".xml", ".md")]
    assert {path.suffix for path in files} == {".html", ".xml", ".md"}
    assert not any(set(text) & {"\x1b", "\0"} for text in (done.stdout, *(path.read_text() for path in files)))
    assert not any("</script><img" in path.read_text() for path in files if path.suffix != ".md")
    script = subprocess.run([sys.executable, next(out.rglob("reproduce.py"))], capture_output=True, text=True)
    assert "y is wrong at the flat indices" in script.stderr


def test_the_bytes_of_a_digest_are_lengths_and_utf8():
    assert little_endian(stored(["\xe9", ""])) == b"\x02" + bytes(7) + b"\xc3\xa9" + bytes(8)
    assert little_endian(stored(["a", "b"])) != little_endian(stored(["ab", ""]))


def test_texts_whose_hashes_collide_get_handles_of_their_own(monkeypatch):
    monkeypatch.setattr(strings, "HANDLE_BITS", 4)
    monkeypatch.setattr(strings, "_texts", {})
    monkeypatch.setattr(strings, "_handles", {})
    texts = [f"text {number}" for number in range(16)]
    assert strings.texts_in(strings.handles(texts)) == texts


def test_a_run_of_spaces_and_a_control_character_are_spelled_out():
    assert strings.quoted("a  b\x1b") == r"'a \x20b\x1b'"


def test_long_strings_that_differ_only_in_the_middle_are_shown_apart():
    first, second = (strings.quoted("x" * 99 + middle + "x" * 99) for middle in "ab")
    assert first != second
    assert len(first) < 99


def test_a_certificates_line_and_bytes_give_the_outputs_back(library):
    suite = select(Selection(profile="all", cases=("StringSplit/*/whitespace/*/runs",)), library)
    case = suite.build(suite.plans[0])
    (outputs,) = right_outputs(case, library)
    observation = Observation("ran", runs=[ObservedRun(list(map(Output.of, outputs)))])
    line, data = store_observation(Examination(case, observation, Verdict(outcome="pass"), library))
    line = StoredObservation.model_validate_json(line.model_dump_json(exclude_defaults=True))
    assert line.tensor_bytes() == len(data)
    assert [output.array.tolist() for output in line.restore(data).runs[0].outputs] == [a.tolist() for a in outputs]


def test_an_exported_tensor_keeps_every_byte(tmp_path):
    path = tmp_path / "tensor.pb"
    path.write_bytes(tensor_bytes("x", stored(TEXTS)))
    assert list(onnx.load_tensor(path).string_data) == [text.encode() for text in TEXTS]
    assert strings.texts_in(read_output(path).array) == TEXTS
    onnx.save_tensor(onnx.TensorProto(dims=[2], data_type=onnx.TensorProto.STRING, string_data=[b"a"]), path)
    with pytest.raises(Unreadable, match="not a whole TensorProto"):
        read_output(path)


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data + bytes(8), lambda data: data + b"x"])
def test_a_certificate_whose_strings_do_not_fit_their_shape_is_invalid(damage):
    def restored(data):
        tensor = StoredTensor(dtype="string", shape=(len(TEXTS),), text_bytes=len(data))
        line = StoredObservation(case="c", digest="", status="ran", runs=[StoredRun(outputs=[tensor])])
        return strings.texts_in(line.restore(data).runs[0].outputs[0].array)

    assert restored(little_endian(stored(TEXTS))) == TEXTS
    with pytest.raises(InvalidBundle, match="not a tensor of strings"):
        restored(damage(little_endian(stored(TEXTS))))


@needs_onnxruntime
def test_judging_exported_strings_agrees_with_the_live_run(tmp_path):
    selection = ["--profile", "all", "--case", "StringConcat/*/edges/*", "--case", "StringSplit/*/*tabs-and-lines"]
    assert command("export", *selection, "--out", tmp_path / "cases").returncode == 0
    subprocess.run([sys.executable, ROOT / "examples/run_exported.py", tmp_path / "cases"], check=True)
    command("judge", tmp_path / "cases", "--out", tmp_path / "judged")
    command("run", "-b", "onnxruntime-cpu", "-j", 1, *selection, "--out", tmp_path / "live")
    judged, live = (
        {result["case"]: (result["outcome"], result["digest"]) for result in results(tmp_path / name)}
        for name in ("judged", "live")
    )
    assert judged == live
    assert "pass" in {outcome for outcome, _ in live.values()}


@needs_onnxruntime
@pytest.mark.thorough
def test_a_certificate_holds_strings_and_is_judged_again(tmp_path):
    key, claim, out = tmp_path / "key", tmp_path / "claim.yaml", tmp_path / "bundle.zip"
    claim.write_text("format: 1\ndtypes: string\nopsets: 19\n")
    command("keygen", "--out", key)
    scope = ("--profile", "onnx-elementwise", "--claim", claim)
    issued = command("certify", "-b", "onnxruntime-cpu", *scope, "--key", key, "--out", out)
    assert issued.returncode == 0, issued.stdout + issued.stderr
    assert "\U0001f600".encode() in Bundle(out).files["outputs/Identity.bin"]
    assert command("verify", out, "--key", f"{key}.pub").returncode == 0


def test_a_model_passes_strings_from_node_to_node():
    text = """(string[2] x) => (string[2] y) {
        mark = Constant <value_string = "!"> ()  s = SequenceConstruct (x)  t = ConcatFromSequence <axis = 0> (s)
        y = StringConcat (t, mark) }"""
    opconform.assert_conforms(model(text), {"x": ["a", "b"]}, [["a!", "b!"]])
    with pytest.raises(AssertionError, match=r"y\[1\] is 'b', and should be 'b!'"):
        opconform.assert_conforms(model(text), {"x": ["a", "b"]}, [["a!", "b"]])


def test_a_string_that_rounding_decides_is_not_judged_and_the_others_are():
    text = """(float[2] x, float[2] limit, string[2] a, string[2] b) => (string[2] y) {
        e = Exp (x)  c = Less (e, limit)  y = Where (c, a, b) }"""
    x = np.ones(2, np.float32)
    inputs = {"x": x, "limit": np.exp(x) + np.float32([0, 1]), "a": ["a", "a"], "b": ["b", "b"]}
    for first in "ab":
        opconform.assert_conforms(model(text), inputs, [[first, "a"]])
    with pytest.raises(AssertionError, match=r"y\[1\] is 'b'"):
        opconform.assert_conforms(model(text), inputs, [["a", "b"]])


def test_a_decimal_beside_a_tie_may_be_rounded_once_or_twice():
    cast = model("(string[1] x) => (float[1] y) { y = Cast <to = 1> (x) }")
    inputs = {"x": ["16777217.0000000000001"]}
    for right in (16777216, 16777218):
        opconform.assert_conforms(cast, inputs, [np.float32([right])])
    with pytest.raises(AssertionError, match="wrong-value"):
        opconform.assert_conforms(cast, inputs, [np.float32([16777220])])


def test_a_lossy_image_is_unjudged_with_the_reason():
    decoder = model("(uint8[8] x) => (uint8[h, w, 3] y) { y = ImageDecoder (x) }")
    with pytest.raises(AssertionError, match=r"(?s)unjudged.*Decoders of a lossy format may differ"):
        opconform.assert_conforms(decoder, {"x": np.uint8([*b"\xff\xd8\xff\xe0\0\x10JF"])}, [np.ones((2, 2, 3), "u1")])
