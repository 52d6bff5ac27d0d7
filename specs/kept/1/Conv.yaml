format: 1
op: Conv
rule: With one channel and a 1x1 kernel, a convolution multiplies each element by the weight.
source: https://onnx.ai/onnx/operators/onnx__Conv.html
helper: true
signatures:
  1: {T: [ieee-floats]}
  11: {T: [ieee-floats]}
  22: {T: [floats]}
inputs:
  x: T
  W: {type: T, shape: [1, 1, 1, 1]}
outputs: {y: T}
meaning: {y: x * W}
examples:
  - {given: {x: [[[[1, -2.5]]]], W: [[[[2]]]]}, expect: {y: [[[[2, -5]]]]}}
