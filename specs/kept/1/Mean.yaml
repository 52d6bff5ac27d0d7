format: 1
op: Mean
extends: [variadic, summation]
rule: The mean of the inputs, with broadcasting.
source: https://onnx.ai/onnx/operators/onnx__Mean.html
signatures:
  13: {T: [floats]}
meaning: {terms: x, y: total / n}
accuracy: {ulps: n + 2, floor: "(n + 2) * ulp(mass / n, T)", source: WebNN reduceMean}
examples:
  - {given: {x1: [1, inf], x2: [2, 0], x3: 3}, expect: {y: [2, inf]}, reject: {y: [2.25, nan]}}
