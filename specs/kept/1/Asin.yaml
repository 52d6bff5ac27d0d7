format: 1
op: Asin
extends: unit-interval
rule: The arcsine, from -pi/2 to pi/2.
source: https://onnx.ai/onnx/operators/onnx__Asin.html
signatures:
  7: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {y: asin(x)}
accuracy: {ulps: {floats: 4, float16: 2, bfloat16: 2}, range: [-pi / 2, pi / 2], source: OpenCL asin}
examples:
  - {given: {x: [0.5, -1, 2]}, expect: {y: [0.5235988, -1.5707964, nan]}}
