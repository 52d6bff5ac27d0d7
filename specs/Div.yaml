# yaml-language-server: $schema=spec.schema.json
format: 2
op: Div
extends: [binary, integer-division, nearly-neutral, widened]
rule: The quotient of two tensors, with broadcasting. Integers round toward zero.
source: https://onnx.ai/onnx/operators/onnx__Div.html
signatures:
  7: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
  14: {T: [numbers]}
inputs:
  a: {constants: [1]}
  b: {constants: [1, -1, 2, 3, -7, 0.1, highest(T)]}
meaning: {y: "(a - fmod(a, b)) // b if isinteger(T) else a / b"}
corners:
  integer-overflow:
    when: isinteger(T) and a == lowest(T) and b == -1
    may_refuse: true
    readings:
      undefined: {why: "The type cannot hold the quotient, and nothing is said of that.", undefined: true}
accuracy: {ulps: {floats: 2, float32: 2.5}, source: WebNN div; OpenCL divide}
examples:
  - {given: {a: [3, 1, 0], b: [2, 0, 0]}, expect: {y: [1.5, inf, nan]}}
  - {types: {T: int32}, given: {a: [-11, 11], b: [3, 3]}, expect: {y: [-3, 3]}, reject: {y: [-4, 4]}}
