# yaml-language-server: $schema=spec.schema.json
format: 2
op: GlobalLpPool
extends: [global-pooling, pooled-norm]
rule: The p-norm of each channel.
source: https://onnx.ai/onnx/operators/onnx__GlobalLpPool.html
signatures:
  2: {T: [ieee-floats]}
  22: {T: [floats]}
families:
  shapes: &every-p
    choices:
      p: [null, 1, 2, 3]
  every-dtype: *every-p
  long-channels: *every-p
examples:
  - {given: {x: [[[3, -4], [0, 0]]]}, expect: {y: [[[5], [0]]]}, reject: {y: [[[7], [1e-3]]]}}
  - {given: {x: [[[3, -4]]], p: 1}, expect: {y: [[[7]]]}}
