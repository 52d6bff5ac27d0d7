# yaml-language-server: $schema=spec.schema.json
format: 2
op: Upsample
extends: resizing
rule: The input enlarged by a scale along each axis, from the nearest element or by linear interpolation.
source: https://onnx.ai/onnx/operators/onnx__Upsample.html
signatures:
  7: {T: [ieee-floats, integers, bool]}
  9: {T: [ieee-floats, integers, bool]}
inputs:
  x: T
  scales: {type: float32, shape: list, since: 9}
attributes:
  scales: {type: floats, required: true, until: 7}
requires:
  no scale is under 1: not anywhere(scales < 1)
corners:
  no-coordinates-given:
    readings: {rounded-up: null}
examples:
  - given: {x: [[1, 2], [3, 4]], scales: [1, 2]}
    expect: {y: [[1, 1, 2, 2], [3, 3, 4, 4]]}
    reject: {y: [[2, 2, 1, 1], [4, 4, 3, 3]]}
  - {given: {x: [0, 4], scales: [2], mode: "'linear'"}, expect: {y: [0, 2, 4, 4]}, reject: {y: [1, 0, 2, 3]}}
