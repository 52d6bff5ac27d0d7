"""What a maintainer reads: the text of an issue, and the model in its script."""

import base64
import re
import zlib
from types import SimpleNamespace

import ml_dtypes
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import opconform
from opconform.diagnosis.issue import finishing
from opconform.diagnosis.issue.clauses import clause_for
from opconform.diagnosis.issue.framework import with_function_names
from opconform.diagnosis.issue.observed import what_came
from opconform.diagnosis.model_code import model_code
from opconform.graph.onnx_model import onnx_bytes
from opconform.results.model import ResultLine
from opconform.sources.catalogue.selection import Selection, select
from opconform.verdict.model import Verdict

CASES = [
    "Div/*/int32/pinned/*",
    "Clip/1[23]/float64/both/constant/after-relu",
    "ThresholdedRelu/22/float[13]*/default/plain/len259",
]


@pytest.fixture(scope="module")
def issues():
    pytest.importorskip("torch")
    pytest.importorskip("onnxruntime")
    report = opconform.run(["onnxruntime-cpu", "torch-cpu"], cases=CASES, jobs=1)
    return {(finding.backend, finding.op): finding.detail.reproduction.markdown for finding in report.findings}


def test_a_crash_comes_with_its_inputs_and_without_our_stack(issues):
    prose = issues["onnxruntime-cpu", "Div"].partition("## To reproduce")[0]
    assert "a = np.array([-2147483648], np.int32)\nb = np.array([-1], np.int32)" in prose
    assert ("SIGFPE" in prose, ".py" in prose) == (True, False)


def test_an_issue_quotes_onnx_and_says_where_it_fails_and_what_others_return(issues):
    text = issues["onnxruntime-cpu", "Clip"]
    assert "> Clip operator limits the given input within an interval" in text
    assert "- float64, at opsets 12 and 13" in text
    assert re.search(r"\| torch \S+ on cpu \| np\.array\(.*float64\), as expected \|", text)
    assert "- instruction set: " in text
    assert ("helper.make_node('Relu'" in text, "base64" in text) == (True, False)


def test_torch_is_spoken_to_in_its_own_names(issues):
    prose = issues["torch-cpu", "ThresholdedRelu"].partition("## To reproduce")[0]
    assert prose.startswith("# torch.nn.functional.threshold passes NaN")
    assert "- float16 and float32\n" in prose
    assert "ThresholdedRelu" not in prose.replace("onnx__ThresholdedRelu.html", "")


def test_no_issue_has_our_jargon(issues):
    jargon = re.compile(r"\b(hypothes[ie]s|oracle|readings?|corners?|worker|chain|reruns?|unexplained|suite)\b", re.I)
    ours = [line for text in issues.values() for line in text.splitlines() if not line.startswith(">")]
    assert [line for line in ours if jargon.search(line)] == []


def test_of_a_long_text_the_paragraphs_on_the_failure_are_quoted():
    node = helper.make_node("Cast", ["x"], ["y"], to=TensorProto.BOOL)
    clause = clause_for(node, 21, "input x: float32[1]\noutput y: bool[1]", with_types=False)
    assert clause.title == "Cast-21"
    assert any("bool" in paragraph for paragraph in clause.paragraphs)
    assert sum(map(len, clause.paragraphs)) < len(onnx.defs.get_schema("Cast", 21).doc)


def test_a_random_graphs_id_is_not_read_as_an_opset():
    results = [
        ResultLine(outcome="error", backend="b", case=f"fuzz/12345678/seed0/{index}", op="graph", dtype=dtype)
        for index, dtype in enumerate(["float32", "bool"])
    ]
    assert list(finishing._where_else(results, reads_onnx=True)) == []


def test_a_fault_in_asking_another_runtime_costs_only_its_row(monkeypatch):
    pytest.importorskip("onnxruntime")
    monkeypatch.setattr(finishing, "_answer", lambda *_: 1 / 0)
    backends = ["onnxruntime-cpu", "onnxruntime-cpu,optimize=false"]
    (finding,) = opconform.run(backends, cases="Clip/13/float64/both/constant/after-relu", jobs=1).findings
    assert "## To reproduce" in finding.detail.reproduction.markdown


def test_what_a_dying_runtime_printed_is_not_reworded():
    parts = list(what_came(Verdict(outcome="crash", message="the worker died\nunreachable case in chain")))
    assert "the process died\nunreachable case in chain" in parts[1]


def test_the_outermost_function_is_not_blamed_alone():
    source = "def model(x):\n    y = torch.sum(torch.abs(x))\n    return [y]"
    program = SimpleNamespace(source=source, nodes=[SimpleNamespace(op="ReduceL1")])
    assert with_function_names("ReduceL1 hangs", program, "import torch") == "torch.sum with torch.abs hangs"


@pytest.mark.parametrize(
    ("name", "value", "is_written"),
    [
        *((name, "text", False) for name in ("name", "domain", "doc_string", "inputs", "lambda", "\ufb01", "a-b")),
        ("alpha", np.nan, True),
        ("alpha", -np.nan, False),
        ("alpha", -0.0, True),
        ("alpha", float(np.uint32(0x15AE43FD).view(np.float32)), True),
        ("mode", "a'\n\\\u00e9", True),
        ("value", numpy_helper.from_array(np.float32([np.nan, -0.0])), True),
        ("value", numpy_helper.from_array(np.float32([-np.nan])), False),
        ("value", TensorProto(data_type=TensorProto.STRING, dims=[1], string_data=[b"a\0"]), False),
    ],
)
def test_an_odd_model_is_written_to_the_bit_or_not_at_all(name, value, is_written):
    odd = "x'\n\u2028:0"
    node = helper.make_node("Clip", [odd, "", "high"], ["y"], name=odd)
    node.attribute.append(helper.make_attribute(name, value))
    ports = [[helper.make_tensor_value_info(port, TensorProto.FLOAT, [odd, None])] for port in (odd, "y")]
    data = helper.make_model(helper.make_graph([node], odd, *ports)).SerializeToString()
    code = model_code(data)
    assert bool(code) == is_written
    if code:
        exec(code, names := {"np": np, "TensorProto": TensorProto, "helper": helper, "numpy_helper": numpy_helper})
        assert onnx.load_from_string(names["MODEL"]).graph.SerializeToString() == (
            onnx.load_from_string(data).graph.SerializeToString()
        )


def _plain(model):
    """However its tensors are stored."""

    def store_alike(graph):
        attributes = [attribute for node in graph.node for attribute in node.attribute]
        for tensor in (*graph.initializer, *(attribute.t for attribute in attributes if attribute.HasField("t"))):
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor), tensor.name))
        for node in graph.node:
            node.attribute.sort(key=lambda attribute: attribute.name)
        for attribute in attributes:
            if attribute.HasField("g"):
                store_alike(attribute.g)

    store_alike(model.graph)
    text = onnx.printer.to_text(model.graph).replace("-nan", "nan")
    return text, model.ir_version, [opset.version for opset in model.opset_import]


def test_the_code_of_a_model_builds_that_model(library, thorough):
    ops = () if thorough else ("Clip", "Constant", "If", "Resize", "DequantizeLinear", "StringConcat", "Cast")
    suite = select(Selection(profile="all", ops=ops), library)
    cases = [suite.build(plan) for plan in suite.plans[::61] if plan.is_onnx]
    written = 0
    for case in cases:
        data = onnx_bytes(case.program, library)
        if code := model_code(data):
            names = {"np": np, "ml_dtypes": ml_dtypes, "base64": base64, "zlib": zlib}
            exec(code, names := names | {"TensorProto": TensorProto, "helper": helper, "numpy_helper": numpy_helper})
            assert _plain(onnx.load_from_string(names["MODEL"])) == _plain(onnx.load_from_string(data)), case.id
            written += 1
    assert written > 0.95 * len(cases)
