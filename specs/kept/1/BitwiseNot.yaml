format: 1
op: BitwiseNot
extends: unary
rule: Each element with every bit flipped.
source: https://onnx.ai/onnx/operators/onnx__BitwiseNot.html
signatures:
  18: {T: [integers]}
meaning: {y: ~x}
examples:
  - {types: {T: uint8}, given: {x: [0, 5, 255]}, expect: {y: [255, 250, 0]}}
