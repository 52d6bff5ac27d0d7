# yaml-language-server: $schema=spec.schema.json
format: 1
op: Identity
rule: The output is a copy of the input.
source: https://onnx.ai/onnx/operators/onnx__Identity.html
helper: true
signatures:
  1: {T: [ieee-floats, integers, bool]}
  13: {T: [numbers, bool]}
inputs: {x: T}
outputs: {y: T}
meaning: {y: x}
examples:
  - {given: {x: [-1, nan]}, expect: {y: [-1, nan]}}
