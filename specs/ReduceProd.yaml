# yaml-language-server: $schema=spec.schema.json
format: 2
op: ReduceProd
extends: reduce
rule: The product along the axes, and 1 of nothing.
source: https://onnx.ai/onnx/operators/onnx__ReduceProd.html
signatures:
  1: {T: [ieee-floats, int32, int64, uint32, uint64]}
  11: {T: [ieee-floats, int32, int64, uint32, uint64]}
  13: {T: [floats, int32, int64, uint32, uint64]}
  18: {T: [floats, int32, int64, uint32, uint64]}
lowest_opset: 7
meaning:
  factor: where(x == 0 or isinf(x), 1, 1.0 * abs(x))
  large: prod(maximum(factor, 1))
  small: prod(minimum(factor, 1))
  y: prod(where(large > highest(T), 0, x)) if isinteger(T) else prod(x)
  u: epsilon(T) / 2
  inexact_factors: sum(abs(x) != 1)
  # Rounding shrinks a product, but cannot bring it to 0 or change its sign.
  least_size: where(2 * smallest_normal(T) < abs(y) < highest(T), abs(y) * (1 - u)**(2 * inexact_factors + 8), 0)
corners:
  partial-product:
    when: >
      isfloat(T) and (large > highest(T) and (small < 1 or any(x == 0))
      or small < smallest_normal(T) and (large > 1 or any(isinf(x))))
    readings:
      undefined: {why: "No order is given, and a partial product may overflow or vanish.", undefined: true}
  integer-overflow:
    when: isinteger(T) and large > highest(T)
    readings:
      undefined: {why: Nothing is said of a partial product that the type cannot hold., undefined: true}
accuracy:
  unit: {float16: u * abs(y), bfloat16: u * abs(y)}
  # Every multiplication rounds, in any order, so the relative errors compound.
  ulps: count(x) if bits(T) > 16 else expm1(minimum(u * inexact_factors, 80)) / u + 1
  range: ["where(y > 0, least_size, -inf)", "where(y < 0, -least_size, inf)"]
  source: WebNN reduceProduct
fill:
  x: where(x < 0, -1, 1) * (0.75 + abs(x) / 16 if isfloat(T) else where(x % 4 > 3.7, 3, 1))
examples:
  - {given: {x: [[2, -3], [0, inf]], axes: [1], keepdims: 0}, expect: {y: [-6, nan]}, reject: {y: [6, 0]}}
