# yaml-language-server: $schema=spec.schema.json
format: 2
op: CumProd
extends: prefixes
rule: The product of each prefix along the axis, or of each suffix if reversed. An exclusive one leaves out its own element.
source: https://onnx.ai/onnx/operators/onnx__CumProd.html
signatures:
  26: {T: [floats, int32, int64, uint32, uint64], Tind: [int32, int64]}
meaning:
  neutral: 1
  y: move(take(cumulative_product(terms), lengths, -1), -1, along)
  u: epsilon(T) / 2
  factor: where(terms == 0 or not isfinite(terms), 1, 1.0 * abs(terms))
  # The extremes of a product of some of the factors.
  large: move(take(cumulative_product(maximum(factor, 1)), lengths, -1), -1, along)
  small: move(take(cumulative_product(minimum(factor, 1)), lengths, -1), -1, along)
  unordinary: move(take(cumulative(terms == 0 or isinf(terms)), lengths, -1), -1, along) > 0
  # "The first element is copied as is", and small whole numbers multiply exactly.
  roundings: maximum(move(take(cumulative(abs(terms) != 1), lengths, -1), -1, along) - 1, 0)
  fractions: move(take(cumulative(terms != floor(terms)), lengths, -1), -1, along)
  exactly: fractions == 0 and large <= 2 / epsilon(T)
  # Rounding shrinks a product, but cannot bring it to 0 or change its sign.
  least_size: where(2 * smallest_normal(T) < abs(y) < highest(T), abs(y) * (1 - u)**(2 * roundings + 8), 0)
corners:
  partial-product:
    when: >
      isfloat(T) and (large > highest(T) and (small < 1 or unordinary)
      or small < smallest_normal(T) and n > 1 and (large > 1 or unordinary))
    readings:
      undefined: {why: "No order is given, and a partial product may overflow or vanish.", undefined: true}
  integer-overflow:
    when: isinteger(T) and large * (1 + 2**-40) > highest(T)
    readings:
      undefined: {why: Nothing is said of a partial product that the type cannot hold., undefined: true}
accuracy:
  unit: u * abs(y)
  # Every multiplication may be one ULP off in 32 and 64 bits, and rounds to nearest in 16. The errors compound.
  ulps: where(exactly, 0, 2 * roundings if bits(T) > 16 else expm1(minimum(u * roundings, 80)) / u + (roundings > 0))
  range: ["where(y > 0, least_size, -inf)", "where(y < 0, -least_size, inf)"]
  source: WebNN reduceProduct
families:
  large:
    why: Blocks hand their products on to the next. Factors of 1 and -1 keep a long product exact and in range.
    main_dtypes: [float32]
    choices:
      T: [floats, int32]
      layout:
        rows: {shape: [3, 2051], axis: 1}
        columns: {shape: [1031, 9], axis: 0}
        many-rows: {shape: [259, 33], axis: -1}
        wide: {shape: [2, 5, 1031], axis: 1}
      exclusive: [null, 1]
      reverse: [null, 1]
      data: {near-one: {near: true}, signs: {near: false}}
    require: [bits(T) > 16 and isfloat(T) or not near]
    inputs:
      x:
        shape: shape
        along: [axis]
        fill: "1 + value / 16 if near else where(value < 0, -1, 1) * where(place % 509 == row % 5, 2, 1)"
  wide-integers:
    why: Products near the end of the type's range are lost in a float.
    choices:
      T: [integers]
      exclusive: [null, 1]
      reverse: [null, 1]
    define: {axis: 1}
    inputs:
      x: {shape: [3, 4], pattern: whole, fill: "where(place == row, highest(T) // 29 + row, value)"}
examples:
  - {given: {x: [1, 2, 3], axis: 0}, expect: {y: [1, 2, 6]}, reject: {y: [0, 3, "above(6, T)"]}}
  - {given: {x: [[1, 2, 3]], axis: -1, exclusive: 1, reverse: 1}, expect: {y: [[6, 3, 1]]}}
  - {given: {x: [2, 0, inf, 2], axis: 0, exclusive: 1}, expect: {y: [1, 2, 0, nan]}, reject: {y: [2, nan, nan, 0]}}
