# `total` is `bias` plus the sums of products of `left` and `right` along their last axis, in the shape `result_shape`.
# The meaning defines those four.
extends: partial-sums
meaning:
  products: reshape(contract(left, right), result_shape)
  total: products + bias
  mass: reshape(contract(abs(left), abs(right)), result_shape) + abs(bias)
  share: where(0 < mass < inf, abs(products + bias) / mass, 1)
  n: count(left) + (bias != 0)
  nonzero: reshape(contract(left != 0, right != 0), result_shape) + (bias != 0)
  # A product is rounded too, and matrix units may truncate where an adder rounds.
  roundings: 2 * nonzero if bits(T) > 16 else additions + 1 + nonzero * 2**-24 / u
  typical_error: sqrt(1.6 * nonzero + (1.5 * reshape(drift(left, right), result_shape) / (u * mass))**2)
  # A product may be too small for the accumulator, which may flush it.
  underflow: nonzero * (smallest(T) / 2 if T == float16 else smallest_normal(T))
  whole: >
    mass <= 2 / epsilon(T) and bias == floor(bias)
    and reshape(all(left == floor(left)) and all(right == floor(right)), result_shape)
  one_exact_term: nonzero <= 1 and cast(products + bias, T) == products + bias and T != float64
  exactly: whole or one_exact_term
  infinities: where(isfinite(products + bias), 0, products + bias)
  finite_left: where(isfinite(left), left, 0)
  finite_right: where(isfinite(right), right, 0)
  finite_bias: where(isfinite(bias), bias, 0)
  finite_total: reshape(contract(finite_left, finite_right), result_shape) + finite_bias
  finite_mass: reshape(contract(abs(finite_left), abs(finite_right)), result_shape) + abs(finite_bias)
  large: anywhere(not mass <= highest(T))
  up: large and not finite_mass / 2 + finite_total / 2 <= highest(T)
  down: large and not finite_total / 2 - finite_mass / 2 >= lowest(T)
corners:
  past-float64:
    when: T == float64 and (up or down)
    readings:
      undefined: {why: "A partial sum may overflow, and the oracle has no wider type for this one.", undefined: true}
