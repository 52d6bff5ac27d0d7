# yaml-language-server: $schema=spec.schema.json
format: 2
op: Sqrt
extends: [real, widened]
rule: The square root, and NaN for a negative element.
source: https://onnx.ai/onnx/operators/onnx__Sqrt.html
signatures:
  6: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
meaning: {y: sqrt(x)}
accuracy: {ulps: {floats: 1, float32: 3}, range: [0, inf], source: OpenCL sqrt; WebNN sqrt}
fill: {x: x * x}
examples:
  - {given: {x: [9, 2, -1]}, expect: {y: [3, 1.4142135, nan]}, reject: {y: [-3, 1.414, 0]}}
