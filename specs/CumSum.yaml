# yaml-language-server: $schema=spec.schema.json
format: 2
op: CumSum
extends: [partial-sums, prefixes]
rule: The sum of each prefix along the axis, or of each suffix if reversed. An exclusive one leaves out its own element.
source: https://onnx.ai/onnx/operators/onnx__CumSum.html
signatures:
  11: {T: [float32, float64, int32, int64, uint32, uint64], Tind: [int32, int64]}
  14: {T: [floats, int32, int64, uint32, uint64], Tind: [int32, int64]}
meaning:
  neutral: 0
  total: move(take(cumulative(terms), lengths, -1), -1, along)
  y: total
  mass: move(take(cumulative(abs(terms)), lengths, -1), -1, along)
  nonzero: move(take(cumulative(terms != 0), lengths, -1), -1, along)
  fractions: move(take(cumulative(terms != floor(terms)), lengths, -1), -1, along)
  # "The first element is copied as is", and small whole numbers add up exactly in any order.
  exactly: nonzero <= 1 or fractions == 0 and mass <= 2 / epsilon(T)
  # A parallel scan goes up a tree of pairwise sums, and down again.
  pairwise: minimum(nonzero, 2 * depth)
  infinities: move(take(cumulative(where(isinf(terms), terms, 0)), lengths, -1), -1, along)
  finite_terms: where(isfinite(terms), terms, 0)
  large: anywhere(not mass <= highest(T))
  up: large and move(take(cumulative(maximum(finite_terms, 0)), lengths, -1), -1, along) > highest(T)
  down: large and move(take(cumulative(minimum(finite_terms, 0)), lengths, -1), -1, along) < lowest(T)
corners:
  past-float64:
    when: T == float64 and (up or down)
    readings:
      undefined: {why: "A partial sum may overflow, and the oracle has no wider type for this one.", undefined: true}
accuracy:
  unit: u * mass
  # In float64 the oracle's own running total rounds as often as a backend's.
  ulps: where(exactly, 0, additions * (2 if T == float64 else 1))
  source: TOSA dot products
families:
  large:
    why: Blocks hand their totals on to the next, and a total that is kept in 16 bits stalls.
    main_dtypes: [float32]
    choices:
      T: [floats, int32]
      layout:
        rows: {shape: [3, 4099], axis: 1}
        columns: {shape: [1031, 9], axis: 0}
        many-rows: {shape: [259, 33], axis: -1}
        wide: {shape: [2, 5, 1031], axis: 1}
      exclusive: [null, 1]
      reverse: [null, 1]
      data: [positive, sparse, exact]
    inputs:
      x: {shape: shape, pattern: data, along: [axis]}
  wide-integers:
    why: Sums near the end of the type's range are lost in a float.
    choices:
      T: [integers]
      exclusive: [null, 1]
      reverse: [null, 1]
    define: {axis: 1}
    inputs:
      x: {shape: [3, 7], pattern: whole, fill: value * (highest(T) // 23) + place}
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [newest]
    crossed: [layout, exclusive, reverse]
    choices:
      T: [float32]
      layout:
        last: {shape: [2, 1031], axis: -1}
        middle: {shape: [2, 1031, 3], axis: 1}
        whole-blocks: {shape: [512, 2], axis: 0}
        wide: {shape: [2, 3, 259], axis: -2}
      exclusive: [null, 1]
      reverse: [null, 1]
    inputs:
      x: {shape: shape, pattern: whole}
examples:
  - {given: {x: [1, 2, 3], axis: 0}, expect: {y: [1, 3, 6]}, reject: {y: [0, 1, "above(6, T)"]}}
  - {given: {x: [[1, 2, 3]], axis: -1, exclusive: 1, reverse: 1}, expect: {y: [[5, 3, 0]]}}
  - {given: {x: [1, inf, -inf, 2], axis: 0, exclusive: 1}, expect: {y: [0, 1, inf, nan]}, reject: {y: [1, nan, nan, 2]}}
