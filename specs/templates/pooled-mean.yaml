# `pooled` is the sum of the `members` over `divisor`, which the meaning defines. The bound is ReduceMean's.
extends: pooled-sum
meaning:
  pooled: total / divisor
  # Each element may be divided first, or a running mean be kept, so zeros do not add exactly.
  nonzero: n
  error: (additions + 3) * u * mass / divisor + n * smallest(T) / 2
  worst_drift: reshape(maximum(drift(members, 1), n * drift(members, 1 / n)), result_shape)
accuracy:
  unit: u * mass / divisor
  ulps: additions + 3
  typical: {float32: "sqrt(1.6 * n + (1.5 * worst_drift / (u * mass))**2) + 3"}
  floor: n * smallest(T) / 2
  source: TOSA dot products; WebNN div
