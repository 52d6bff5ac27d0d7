format: 1
op: Softsign
extends: [real, indeterminate]
rule: x / (1 + |x|).
source: https://onnx.ai/onnx/operators/onnx__Softsign.html
signatures:
  1: {T: [ieee-floats]}
  22: {T: [floats]}
lowest_opset: 7
meaning: {y: x / (1 + abs(x)), limit: "where(x < 0, -1, 1)"}
accuracy: {ulps: 3, range: [-1, 1], source: WebNN softsign}
examples:
  - {given: {x: [1, -3, inf, inf]}, expect: {y: [0.5, -0.75, 1, nan]}, reject: {y: [1, 1.5, 0, inf]}}
