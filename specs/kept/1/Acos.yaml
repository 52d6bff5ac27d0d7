format: 1
op: Acos
extends: unit-interval
rule: The arccosine, from 0 to pi.
source: https://onnx.ai/onnx/operators/onnx__Acos.html
signatures:
  7: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {y: acos(x)}
accuracy: {ulps: {floats: 4, float16: 2, bfloat16: 2}, range: [0, pi], source: OpenCL acos}
examples:
  - {given: {x: [1, 0.5, -1, 2]}, expect: {y: [0, 1.0471976, 3.1415927, nan]}}
