# `y` is `quotient` plus `zero` in the dtype T3. The meaning defines those two, `saturating` and `added_in`.
meaning:
  y: cast(limited if saturating else shifted, T3) if isfloat(T3) else round(limited)
  # "For (x / y_scale), it rounds to the nearest even": so before the zero point is added, which may be odd.
  # A float type is reached as by Cast, whose tables `saturate` refers to.
  shifted: >
    within(quotient + zero, where(zero == 0, 0, ulp(quotient + zero, added_in))) if isfloat(T3)
    else round(quotient) + zero
  limited: minimum(maximum(shifted, lowest(T3)), highest(T3))
corners:
  no-nan:
    when: (isinteger(T3) or bits(T3) < 8) and isnan(quotient)
    readings:
      undefined: {why: Nothing is said of NaN where the dtype has none., undefined: true}
