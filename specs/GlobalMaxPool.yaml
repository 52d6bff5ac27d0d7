# yaml-language-server: $schema=spec.schema.json
format: 2
op: GlobalMaxPool
extends: [global-pooling, pooled-maximum]
rule: The greatest element of each channel.
source: https://onnx.ai/onnx/operators/onnx__GlobalMaxPool.html
signatures:
  1: {T: [ieee-floats]}
  22: {T: [floats]}
families:
  extremes:
    why: A maximum that starts from the lowest finite value is wrong where nothing exceeds that.
    crossed: [version, T]
    choices:
      C: [3, 16]
    inputs:
      x: {shape: [1, C, 3, 5], along: [2, 3], fill: "where(row == 0, -inf, where(row == 1, lowest(T), value))"}
examples:
  - {given: {x: [[[-3, -1], [-inf, -inf]]]}, expect: {y: [[[-1], [-inf]]]}, reject: {y: [[[0], [lowest(T)]]]}}
