# A user's spec in format 1, for a reduction that ONNX does not have. Never edit it.
format: 1
op: PeakToPeak
extends: along-axis
onnx: false
signatures:
  1: {T: [float32]}
reduction: {keepdims: false}
meaning: {y: largest(x) - least(x)}
examples:
  - {given: {x: [[1, 4], [2, 2]]}, expect: {y: [3, 0]}}
