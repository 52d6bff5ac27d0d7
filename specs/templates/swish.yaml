extends: [exponential, rounded-attributes, indeterminate]
attributes:
  alpha: {type: float, default: 1.0, values: [1.702, -0.5]}
meaning:
  scaled: cast(alpha, P) * x
  gate: 1 / (1 + exp(-scaled))
  limit: 0
  # In the tail, the sigmoid turns the rounding of alpha * x into as many ULPs as that product is large.
  drift: where(alpha != 1 and -800 < scaled < 0, -scaled, 0)
