# yaml-language-server: $schema=spec.schema.json
format: 2
op: Scatter
extends: [element-indices, scattering, element-scatters]
rule: A copy of x, with each update at its own coordinates, but for the one along the axis, which its index gives.
source: https://onnx.ai/onnx/operators/onnx__Scatter.html
signatures:
  9: {T: [ieee-floats, integers, bool], Tind: [int32, int64]}  # version 11 is deprecated, and valid in no model
corners:
  negative-index:
    when: anywhere(indices < 0)
    may_refuse: true
    readings:
      undefined: {why: Only version 11 says that a negative index is within bounds., undefined: true}
examples:
  - {given: {x: [[1, 2, 3, 4, 5]], indices: [[1, 3]], updates: [[7, 8]], axis: 1}, expect: {y: [[1, 7, 3, 8, 5]]}}
