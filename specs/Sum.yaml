# yaml-language-server: $schema=spec.schema.json
format: 2
op: Sum
extends: [variadic, summation, widened]
rule: The sum of the inputs, with broadcasting.
source: https://onnx.ai/onnx/operators/onnx__Sum.html
signatures:
  6: {T: [ieee-floats]}
  8: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
meaning:
  terms: x
  y: total
  pairwise: nonzero  # the inputs may be added one after another
accuracy: {unit: roundoff, ulps: roundings, source: TOSA dot products}
examples:
  - {given: {x1: [1, inf], x2: [2, -inf], x3: 3}, expect: {y: [6, nan]}, reject: {y: ["above(6, T)", 0]}}
