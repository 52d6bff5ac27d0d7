format: 1
op: SwiGLU
extends: swish
rule: Swish of the first input, times the second.
source: https://onnx.ai/onnx/operators/onnx__SwiGLU.html
signatures:
  28: {T: [floats]}
inputs: {b: T}
broadcast: none
meaning: {y: x * gate * b, limit: 0 * b}
accuracy:
  ulps: (12 if bits(T) == 16 else 36) + drift
  floor: (underflow + smallest_normal(T)) * abs(b)
  source: WebNN sigmoid and mul
values: {b: [1, -2.5, 0, nan]}
fill: {b: b}
examples:
  - {given: {x: [1, 2], b: [2, 0]}, expect: {y: [1.4621172, 0]}, reject: {y: [0.8807971, 1.7615942]}}
