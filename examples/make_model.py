"""Writes model.onnx, a model of three nodes that ONNX Runtime 1.32.0 gets wrong. README.md checks it."""

import onnx

MODEL = """
<ir_version: 8, opset_import: ["": 17]>
projection (float[4, 4] features, float[4] weights) => (float[4] y) {
    turned = Transpose(features)
    scores = MatMul(turned, weights)
    y = Relu(scores)
}
"""

onnx.save(onnx.parser.parse_model(MODEL), "model.onnx")
