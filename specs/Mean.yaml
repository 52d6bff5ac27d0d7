# yaml-language-server: $schema=spec.schema.json
format: 2
op: Mean
extends: [variadic, summation]
rule: The mean of the inputs, with broadcasting.
source: https://onnx.ai/onnx/operators/onnx__Mean.html
signatures:
  6: {T: [ieee-floats]}
  8: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
meaning: {terms: x, y: total / n}
accuracy:
  unit: roundoff / n
  ulps: n + 3
  floor: n * smallest(T) / 2  # each input may be divided first
  source: TOSA dot products; WebNN div
examples:
  - {given: {x1: [1, inf], x2: [2, 0], x3: 3}, expect: {y: [2, inf]}, reject: {y: [2.25, nan]}}
