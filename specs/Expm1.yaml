# yaml-language-server: $schema=spec.schema.json
format: 2
op: Expm1
extends: exponential
rule: exp(x) - 1, without losing a small result.
source: https://onnx.ai/onnx/operators/onnx__Expm1.html
signatures:
  29: {T: [floats]}
meaning: {y: expm1(x)}
accuracy: {ulps: {floats: 3, float16: 2, bfloat16: 2}, range: [-1, inf], source: OpenCL expm1}
examples:
  - {given: {x: [1e-8, 1, -inf]}, expect: {y: [1e-8, 1.7182819, -1]}, reject: {y: [0, 1.7183, 0]}}
