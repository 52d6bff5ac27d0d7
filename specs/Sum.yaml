# yaml-language-server: $schema=spec.schema.json
format: 2
op: Sum
extends: [variadic, summation, widened]
rule: The sum of the inputs, with broadcasting.
source: https://onnx.ai/onnx/operators/onnx__Sum.html
signatures:
  13: {T: [floats]}
meaning: {terms: x, y: total}
accuracy: {ulps: "where(whole, 0, n)", floor: "n * ulp(mass, T)", source: WebNN reduceSum}
examples:
  - {given: {x1: [1, inf], x2: [2, -inf], x3: 3}, expect: {y: [6, nan]}, reject: {y: ["above(6, T)", 0]}}
