# yaml-language-server: $schema=spec.schema.json
format: 2
op: ConvInteger
extends: [integer-convolutions, accumulating]
rule: The exact convolution of x with w, each less its zero point. The padding is the zero point.
source: https://onnx.ai/onnx/operators/onnx__ConvInteger.html
signatures:
  10: {T1: [uint8, int8], T2: [uint8, int8]}
inputs:
  x: T1
  w: T2
  x_zero_point: {type: T1, optional: true}
  w_zero_point: {type: T2, optional: true}
outputs: {y: int32}
meaning: {total: products, y: total}
families:
  geometry:
    choices:
      given: &given {no-zero-points: 0, x-zero-point: 1, w-zero-point: 2, zero-points: 3}
      by_filter: {per-filter: null}  # so that a backend without it still sees every window
    inputs: &optional
      x_zero_point: {when: given % 2 == 1}
      w_zero_point: {when: given > 1}
  channels:
    choices: {given: *given}
    inputs: *optional
  at-scale:
    choices: {by_filter: {per-filter: null}}
  extremes:
    inputs:
      x_zero_point: {when: far}
      w_zero_point: {when: far}
examples:
  - given: {x: [[[2, 3, 4]]], w: [[[10, 1]]], x_zero_point: 1, pads: [1, 0]}
    expect: {y: [[[1, 12, 23]]]}
    reject: {y: [[[-9, 23, 34]]]}
  - {given: {x: [[[1], [2]]], w: [[[5]], [[5]]], w_zero_point: [0, 7], group: 2}, expect: {y: [[[5], [-4]]]}}
