# yaml-language-server: $schema=spec.schema.json
format: 2
op: LpPool
extends: [pooling, pooled-norm, pools]
rule: The p-norm of each window.
source: https://onnx.ai/onnx/operators/onnx__LpPool.html
signatures:
  2: {T: [ieee-floats]}
  11: {T: [ieee-floats]}
  18: {T: [ieee-floats]}
  22: {T: [floats]}
attributes:
  ceil_mode: {since: 18}
  dilations: {since: 18}
meaning:
  neutral: 0
  vacant: broadcast(false, result_shape)  # the norm of nothing is 0
  longest: most  # no version's prose drops the last window, though the shape inference of 22 does
families:
  geometry: &every-p
    choices:
      p: [null, 1, 2, 3]
  same-padding: {strength: 2}
  channels: *every-p
  special-values: *every-p
  at-scale:
    strength: 2
    choices:
      p: [null, 1, 3]
examples:
  - {given: {x: [[[3, -4, 0]]], kernel_shape: [2], pads: [1, 0]}, expect: {y: [[[3, 5, 4]]]}, reject: {y: [[[4.243, 7, 4.001]]]}}
  - {given: {x: [[[3, -4, -5]]], kernel_shape: [3], p: 3}, expect: {y: [[[6]]]}}
