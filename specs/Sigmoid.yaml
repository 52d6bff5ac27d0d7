# yaml-language-server: $schema=spec.schema.json
format: 2
op: Sigmoid
extends: [exponential, activation, widened]
rule: 1 / (1 + exp(-x)).
source: https://onnx.ai/onnx/operators/onnx__Sigmoid.html
signatures:
  6: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
meaning: {y: 1 / (1 + exp(-x))}
accuracy: {ulps: {floats: 34, float16: 10, bfloat16: 10}, range: [0, 1], source: WebNN sigmoid}
examples:
  - {given: {x: [0, -20, inf]}, expect: {y: [0.5, 2.0611537e-9, 1]}, reject: {y: [0.501, 0, "below(1, T)"]}}
