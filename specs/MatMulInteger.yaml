# yaml-language-server: $schema=spec.schema.json
format: 2
op: MatMulInteger
extends: [integer-products, accumulating]
rule: The exact matrix product of a and b, each less its zero point, as in numpy.matmul.
source: https://onnx.ai/onnx/operators/onnx__MatMulInteger.html
signatures:
  10: {T1: [uint8, int8], T2: [uint8, int8]}
inputs:
  a: T1
  b: T2
  a_zero_point: {type: T1, optional: true}
  b_zero_point: {type: T2, optional: true}
outputs: {y: int32}
meaning: {y: "reshape(total, result_shape)"}
families:
  shapes: &optional
    choices:
      given: {no-zero-points: 0, a-zero-point: 1, b-zero-point: 2, zero-points: 3}
    inputs:
      a_zero_point: {when: given % 2 == 1}
      b_zero_point: {when: given > 1}
  widths: *optional
  extremes:
    inputs:
      a_zero_point: {when: far}
      b_zero_point: {when: far}
  full-accumulator:
    why: The sum comes close to the limit of 32 bits, and the sums that correct for the zero points pass it.
    choices:
      weights: [constant, fed]
    inputs:
      a: {shape: [2, 33001], fill: highest(T1) - abs(value)}
      b: {shape: [33001, 3], fill: lowest(T2) + abs(value), form: weights}
      a_zero_point: {fill: lowest(T1), form: weights}
      b_zero_point: {fill: highest(T2), form: weights}
examples:
  - {types: {T2: int8}, given: {a: [[200, 200]], b: [[100], [100]]}, expect: {y: [[40000]]}, reject: {y: [[32767]]}}
  - given: {a: [[1, 2], [3, 4]], b: [[1, 0], [0, 1]], a_zero_point: [1, 10]}
    expect: {y: [[0, 1], [-7, -6]]}
  - {given: {a: [1, 1], b: [[5, 5], [6, 6]], b_zero_point: [0, 7]}, expect: {y: [11, -3]}}
