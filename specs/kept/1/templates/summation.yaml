# `total` adds up `terms`, in no given order and with no given accumulator. The meaning defines `terms`.
meaning:
  n: count(x)
  total: sum(terms)
  mass: sum(abs(terms))
  # Whole numbers this small add up exactly in any order.
  whole: all(x == floor(x)) and mass <= 2 / epsilon(T)
  infinities: sum(where(isinf(x), terms, 0))
  up: sum(where(isinf(x), 0, maximum(terms, 0))) > highest(T)
  down: sum(where(isinf(x), 0, minimum(terms, 0))) < lowest(T)
corners:
  partial-sum-overflows:
    when: isfloat(T) and (up or down)
    readings:
      exact: {why: The accumulator may be wider than the input.}
      upward: {why: The positive terms may be added first., set: {total: "where(up, infinities + inf, total)"}}
      downward: {why: The negative terms may be added first., set: {total: "where(down, infinities - inf, total)"}}
      both-ways: {why: Two partial sums may overflow in opposite ways., set: {total: "where(up and down, nan, total)"}}
  integer-overflow:
    when: isinteger(T) and (up or down)
    readings:
      undefined: {why: Nothing is said of a partial sum that the type cannot hold., undefined: true}
