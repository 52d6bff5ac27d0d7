"""`check` on published models, which are downloaded by name."""

import numpy as np
import pytest

from support.models import accused, check, downloaded, planted, whole

MINILM = "Xenova/all-MiniLM-L6-v2"
LAYER = "/encoder/layer.3"


def tokens(length):
    mask = np.ones((2, length), np.int64)
    mask[1, -length // 4 :] = 0
    ids = np.random.default_rng(0).integers(1_000, 30_000, mask.shape)
    return {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * mask}


def test_minilm_is_cleared_with_every_node_judged():
    report = check(downloaded(MINILM, "onnx/model.onnx"), inputs=tokens(8))
    assert (report.status, report.overview.headline[1]) == (0, "No fault: 491 of 491 nodes judged")
    assert whole(report).outcome == "pass"
    assert whole(report).distance.spread < 2e-6


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("node", "fault", "when"),
    [
        (f"{LAYER}/output/dense/MatMul", "half", "always"),
        (f"{LAYER}/attention/self/Softmax", "scale", "always"),
        (f"{LAYER}/output/dense/MatMul", "half", "fused"),
        (f"{LAYER}/output/LayerNorm/Add_1", "scale", "fused"),
    ],
)
def test_a_fault_that_is_planted_in_minilm_is_traced_to_its_node(node, fault, when):
    report = check(downloaded(MINILM, "onnx/model.onnx"), planted(node, fault, when), inputs=tokens(32))
    (nodes,) = accused(report)
    assert (report.status, len(report.findings), nodes[0]) == (1, 1, node)
    assert len(nodes) == (2 if when == "fused" else 1)


@pytest.mark.thorough
def test_minilm_in_float16_needs_only_its_mask_in_float32():
    report = check(downloaded(MINILM, "onnx/model.onnx"), None, inputs=tokens(32), as_dtype="float16")
    assert accused(report) == [("/Mul",)]
