format: 1
op: Log1p
extends: real
rule: ln(1 + x), without losing a small result.
source: https://onnx.ai/onnx/operators/onnx__Log1p.html
signatures:
  29: {T: [floats]}
meaning: {y: log1p(x)}
accuracy: {ulps: 2, source: OpenCL log1p}
values: {x: ["steps(-1, 1, 65)"]}
fill: {x: x * x / 8 - 1}
examples:
  - {given: {x: [1e-8, 1, -1, -2]}, expect: {y: [1e-8, 0.6931472, -inf, nan]}, reject: {y: [0, 0.6931, nan, 0]}}
