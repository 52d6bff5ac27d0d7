# yaml-language-server: $schema=spec.schema.json
format: 2
op: Floor
extends: rounding
rule: The greatest whole number that is not above each element.
source: https://onnx.ai/onnx/operators/onnx__Floor.html
signatures:
  6: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
meaning: {y: floor(x)}
examples:
  - {given: {x: [-0.5, 1.5, 2, inf]}, expect: {y: [-1, 1, 2, inf]}}
