# yaml-language-server: $schema=spec.schema.json
format: 2
op: Atan
extends: real
rule: The arctangent, from -pi/2 to pi/2.
source: https://onnx.ai/onnx/operators/onnx__Atan.html
signatures:
  7: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {y: atan(x)}
accuracy: {ulps: {floats: 5, float16: 2, bfloat16: 2}, range: [-pi / 2, pi / 2], source: OpenCL atan}
examples:
  - {given: {x: [1, -inf]}, expect: {y: [0.7853982, -1.5707964]}}
