# yaml-language-server: $schema=spec.schema.json
format: 2
op: Swish
extends: swish
rule: x * sigmoid(alpha * x).
source: https://onnx.ai/onnx/operators/onnx__Swish.html
signatures:
  24: {T: [floats]}
meaning: {y: x * gate}
accuracy:
  ulps: (11 if bits(T) == 16 else 35) + drift
  floor: underflow
  source: WebNN sigmoid and mul
examples:
  - {given: {x: [-88.72284]}, expect: {y: [0]}}  # the sigmoid is subnormal, and may be flushed
  - {given: {x: [1, -20], alpha: 1}, expect: {y: [0.7310586, -4.1223075e-8]}, reject: {y: [0.731, 0]}}
