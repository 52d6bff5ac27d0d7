# yaml-language-server: $schema=spec.schema.json
format: 2
op: GlobalAveragePool
extends: [global-pooling, pooled-mean]
rule: The mean of each channel.
source: https://onnx.ai/onnx/operators/onnx__GlobalAveragePool.html
signatures:
  1: {T: [ieee-floats]}
  22: {T: [floats]}
meaning: {divisor: n}
examples:
  - {given: {x: [[[[1, 2], [3, 6]], [[0, 0], [0, -2]]]]}, expect: {y: [[[[3]], [[-0.5]]]]}, reject: {y: [[[[3.0001]], [[-2]]]]}}
