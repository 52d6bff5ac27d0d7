"""What a maintainer reads: the text of an issue, and the model in its script."""

import base64
import re
import zlib

import ml_dtypes
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import opconform
from opconform.diagnosis.issue.clauses import clause_for
from opconform.diagnosis.model_code import model_code
from opconform.graph.onnx_model import onnx_bytes
from opconform.sources.catalogue.selection import Selection, select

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
