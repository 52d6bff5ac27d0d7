# yaml-language-server: $schema=spec.schema.json
format: 2
op: Exp
extends: [exponential, widened]
rule: e to the power x.
source: https://onnx.ai/onnx/operators/onnx__Exp.html
signatures:
  6: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
meaning: {y: exp(x)}
accuracy: {ulps: {floats: 32, float16: 2, bfloat16: 2}, range: [0, inf], source: WebNN exp; OpenCL exp}
examples:
  - given: {x: [0, 1, -inf, 89]}
    expect: {y: [1, 2.7182817, 0, inf]}
    reject: {y: ["above(1, T)", 2.7183, smallest(T), highest(T)]}
