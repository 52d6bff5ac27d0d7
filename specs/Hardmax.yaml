# yaml-language-server: $schema=spec.schema.json
format: 2
op: Hardmax
extends: [along-axis, far-extremes]
rule: 1 at the first greatest element along the axis, and 0 elsewhere. Before version 13, the later axes count too.
source: https://onnx.ai/onnx/operators/onnx__Hardmax.html
signatures:
  1: {T: [ieee-floats]}
  11: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
meaning:
  first: least(where(x == largest(x), position(x), count(x)))
  latest: largest(where(possibly(x == largest(x)), position(x), 0))  # on intervals, the first is no later than this
  y: where(position(x) == minimum(first, latest), 1, 0)
corners:
  nan-input:
    when: any(isnan(x))
    readings:
      undefined: {why: Nothing is said of NaN., undefined: true}
examples:
  - {given: {x: [1, 3, 3, 2]}, expect: {y: [0, 1, 0, 0]}, reject: {y: [1, 0, 1, 1]}}
  - {version: 11, given: {x: [[[1, 2], [4, 3]]]}, expect: {y: [[[0, 0], [1, 0]]]}}
