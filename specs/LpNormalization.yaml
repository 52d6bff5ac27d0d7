# yaml-language-server: $schema=spec.schema.json
format: 2
op: LpNormalization
extends: summation
rule: Each element divided by the L1 or L2 norm along the axis, and 0 where that norm is 0.
source: https://onnx.ai/onnx/operators/onnx__LpNormalization.html
signatures:
  1: {T: [ieee-floats]}
  22: {T: [floats]}
lowest_opset: 7
inputs: {x: T}
attributes:
  axis: {type: int, default: -1}
  p: {type: int, default: 2}
outputs: {y: T}
reduction: {axes: axis}
crossing: lean
meaning:
  terms: abs(x) if p == 1 else abs(x) * abs(x)
  norm: total if p == 1 else sqrt(total)
  # "When the Lp norm is zero (i.e., all elements along the axis are zero), the output is defined to be zero"
  y: where(all(x == 0), 0, x / norm)
  # Relative, in units of u. The root halves the error of the squares and their sum.
  norm_error: additions if p == 1 else (additions + 1) / 2 + (6 if bits(T) > 16 else 2)
corners:
  squares-underflow:
    when: p == 2 and any(x != 0) and total < n * smallest_normal(T)
    readings:
      undefined: {why: "The squares may underflow, and leave any norm from 0 on.", undefined: true}
  unknown-order:
    when: p != 1 and p != 2
    may_refuse: true
    readings:
      undefined: {why: "\"only 1 or 2 are supported\"", undefined: true}
accuracy:
  unit: {float16: u * abs(y), bfloat16: u * abs(y)}
  ulps: norm_error + (7 if bits(T) > 16 else 3)  # a reciprocal and a product
  source: WebNN reduceL1, reduceL2 and div
settings:
  default: {}
  first: {axis: 0}
  fourth: {axis: 3}
  second: {axis: 1, p: 1}
  second-last: {axis: -2, p: 2}
  l1: {axis: -1, p: 1}
main_settings: [default, l1]
families:
  slices:
    why: Each axis has its own kernel for each norm, and a narrow accumulator shows in a long slice.
    main_dtypes: [float32]
    choices:
      p: [1, 2]
      layout: {rows: {shape: [5, n], axis: 1}, columns: {shape: [n, 5], axis: 0}, middle: {shape: [2, n, 3], axis: -2}}
      n: [3, 17, 1031]
      data: {mixed: {}, negative: {data: negative}, small: {size: 2**-5 if T == float16 else 2**-45}}
    define: {data: mixed, size: 1}
    inputs:
      x: {shape: shape, pattern: data, fill: size * value * (row != 1)}
examples:
  - {given: {x: [[3, -4], [0, 0]]}, expect: {y: [[0.6, -0.8], [0, 0]]}, reject: {y: [[0.43, 0.8], [nan, 1e-9]]}}
  - {given: {x: [[1, 0], [-3, 2]], p: 1, axis: 0}, expect: {y: [[0.25, 0], [-0.75, 1]]}}
