# `total` adds up `terms`, one for each of the `members`, along their last axis and in the shape `result_shape`.
extends: partial-sums
meaning:
  terms: members
  n: count(members)
  nonzero: reshape(sum(members != 0), result_shape)
  plain_sum: reshape(sum(terms), result_shape)
  total: plain_sum
  mass: reshape(sum(abs(terms)), result_shape)
  share: where(0 < mass < inf, abs(plain_sum) / mass, 1)
  infinities: reshape(sum(where(isinf(members), terms, 0)), result_shape)
  finite_terms: where(isinf(members), 0, terms)
  large: anywhere(not mass <= highest(T))
  up: large and reshape(sum(maximum(finite_terms, 0)), result_shape) > highest(T)
  down: large and reshape(sum(minimum(finite_terms, 0)), result_shape) < lowest(T)
