# `total` adds up `terms`, which the meaning defines.
extends: partial-sums
meaning:
  n: count(x)
  nonzero: sum(x != 0)
  total: sum(terms)
  mass: sum(abs(terms))
  share: where(0 < mass < inf, abs(sum(terms)) / mass, 1)
  roundoff: sum(u * abs(terms))  # u * mass, even where the mass overflows
  # Whole numbers this small add up exactly in any order.
  whole: all(x == floor(x)) and mass <= 2 / epsilon(T)
  roundings: where(whole, 0, additions)
  typical_error: sqrt(1.6 * nonzero + (1.5 * drift(terms, 1) / roundoff)**2)
  infinities: sum(where(isinf(x), terms, 0))
  finite_terms: where(isinf(x), 0, terms)
  # A long float16 sum is pairwise or has a wider accumulator, so it does not add all its positive terms first.
  up: may_exceed(finite_terms, highest(T)) if T == float16 else sum(maximum(finite_terms, 0)) > highest(T)
  down: may_exceed(-finite_terms, highest(T)) if T == float16 else sum(minimum(finite_terms, 0)) < lowest(T)
