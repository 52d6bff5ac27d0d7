# `pooled` is the p-norm of the `members`. docs/ops/windows.md derives the bound.
extends: pooled-sum
attributes:
  p: {type: int, default: 2}
requires:
  p is positive: p > 0
meaning:
  terms: abs(members) ** p
  down: false
  pooled: total ** (1 / p)
  power_error: 64 if bits(T) > 16 else 8 if p > 2 else 2  # Pow's bound; in 16 bits, a product and a root need less
  # The root divides the sum's relative error by p. Rounding its exponent, 1 / p, adds the last term.
  roundings: (additions + power_error) / p + power_error + (abs(log(maximum(pooled, smallest(T)))) if p > 2 else 0)
  underflow: where(total < n * smallest_normal(T), (nonzero * smallest(T)) ** (1 / p), 0)
  error: roundings * u * pooled + underflow
accuracy:
  unit: u * pooled
  ulps: roundings
  floor: underflow
  range: [0, inf]
  source: TOSA dot products; WebNN pow
