extends: [exponential, rounded-attributes, indeterminate]
attributes:
  alpha: {type: float, default: 1.0, values: [1.702, -0.5]}
meaning:
  scaled: cast(alpha, P) * x
  gate: 1 / (1 + exp(-scaled))
  limit: 0
  # In the tail, the sigmoid turns the rounding of alpha * x into as many ULPs as that product is large.
  drift: where(alpha != 1 and -800 < scaled < 0, -scaled, 0)
  # A subnormal sigmoid may be flushed, and its own bound is then an absolute one.
  gate_error: maximum(exp(scaled) * (1 + epsilon(T)), (10 if bits(T) == 16 else 34) * smallest(T))
  underflow: where(-800 < scaled and gate < smallest_normal(T), abs(x) * gate_error, 0)
