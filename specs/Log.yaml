# yaml-language-server: $schema=spec.schema.json
format: 2
op: Log
extends: [real, widened]
rule: The natural logarithm.
source: https://onnx.ai/onnx/operators/onnx__Log.html
signatures:
  6: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
meaning: {y: log(x)}
accuracy: {ulps: {floats: 3, float16: 2, bfloat16: 2}, source: OpenCL log}
values: {x: ["steps(0.5, 2, 49)", "steps(0.999, 1.001, 17)"]}
fill: {x: x * x}
examples:
  - {given: {x: [1, 2, 0, -1]}, expect: {y: [0, 0.6931472, -inf, nan]}, reject: {y: [1e-30, 0.6931, lowest(T), 0]}}
