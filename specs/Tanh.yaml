# yaml-language-server: $schema=spec.schema.json
format: 2
op: Tanh
extends: [exponential, activation, widened]
rule: The hyperbolic tangent.
source: https://onnx.ai/onnx/operators/onnx__Tanh.html
signatures:
  6: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
meaning: {y: tanh(x)}
accuracy: {ulps: {floats: 16, float16: 2, bfloat16: 2}, range: [-1, 1], source: WebNN tanh; OpenCL tanh}
examples:
  - {given: {x: [1, 9, inf]}, expect: {y: [0.7615942, 1, 1]}, reject: {y: [0.7616, "above(1, T)", "below(1, T)"]}}
