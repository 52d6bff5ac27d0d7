# `resampled` is the nearest element or an interpolation, in `result_shape`. The meaning defines that shape,
# `nearest` and `interpolated_axes`, a number.
extends: [roundoff, interpolation]
meaning:
  u: epsilon(T if isfloat(T) else float32) / 2
  n: count(members)
  nonzero: reshape(broadcast(sum(weights != 0), shape(interpolated)), result_shape)
  real: reshape(interpolated, result_shape)
  whole: round(real)
  resampled: >
    reshape(take(members, 0, -1), result_shape) if nearest else real if isfloat(T) else
    real > 0.5 if T == bool else whole
  y: resampled
  is_sampled: true
  roundings: (additions if isfloat(T) else nonzero) + 3 * interpolated_axes
  error: roundings * u * reshape(sample_size, result_shape) + reshape(misplacement, result_shape)
  # An integer may be rounded either way at the end, or to the nearest after each axis.
  by_axis: 0.5 + (interpolated_axes - 1) / 2 * reshape(broadcast(sum(abs(weights)), shape(interpolated)), result_shape)
  least_whole: minimum(floor(real - error), ceil(real - by_axis))
  greatest_whole: maximum(ceil(real + error), floor(real + by_axis))
  least_member: reshape(least(members), result_shape)
  greatest_member: reshape(largest(members), result_shape)
corners:
  between-two-elements:
    when: nearest and count(members) > 1 and is_sampled and least_member < greatest_member
    readings:
      either:
        why: Rounding the coordinate decides which element is nearest, or nothing says which way a tie goes.
        between: {y: [least_member, greatest_member]}
  special-neighbour:
    when: >
      isfloat(T) and anywhere(not isfinite(x)) and is_sampled
      and reshape(any(isnan(members)) and not all(isnan(members)) if nearest else near_special, result_shape)
    readings:
      undefined: {why: "Nothing says whether an element with no weight is read, nor by which formula.", undefined: true}
  integer-result:
    when: isinteger(T) and not nearest and is_sampled
    readings:
      rounded:
        why: The weights are real numbers, and the result must be whole.
        between: {y: ["maximum(least_whole, lowest(T))", "minimum(greatest_whole, highest(T))"]}
  out-of-range:
    when: isinteger(T) and not nearest and is_sampled and not lowest(T) - 1e-9 <= real <= highest(T) + 1e-9
    readings:
      undefined: {why: "The cubic filter overshoots, and nothing is said of a result that the type cannot hold.", undefined: true}
  interpolated-bool:
    when: T == bool and not nearest
    may_refuse: true
    readings:
      undefined: {why: Nothing lies between true and false., undefined: true}
accuracy:
  exact: nearest
  unit: u * reshape(sample_size, result_shape)
  ulps: roundings
  floor: error + n * smallest(T)
  source: TOSA dot products
