# A user's spec in format 1, which uses the definitions of two templates. Never edit it.
format: 1
op: SumOfCubes
extends: [reduce, summation]
onnx: false
signatures:
  13: {T: [float16, float32]}
meaning: {terms: x * x * x, y: total}
accuracy: {ulps: "where(whole, 0, 3 * n)", floor: "3 * n * ulp(mass, T)"}
examples:
  - {given: {x: [1, -2, 3]}, expect: {y: [20]}}
