# A sum has no given order and no given accumulator. The meaning defines `total`; `infinities`, the sum of the terms
# that are infinite; and `up` and `down`, whether a partial sum can overflow.
extends: roundoff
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
