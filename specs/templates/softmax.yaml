extends: [along-axis, roundoff]
meaning:
  n: count(x)
  top: largest(x)
  below_top: where(x - top > -800, top - x, 0)
  # Any shift gives the same result. On intervals a single number does so tightly, where `top` would count twice.
  shifted: x - midpoint(top)
  total: sum(exp(shifted))
  nonzero: n
  # The relative error of `total` in units of u: its additions, each exp, and the rounding of each exp's argument.
  total_error: additions + 2 + sum(below_top * exp(shifted)) / total
values:
  x: [edges(T), 20, -20, 89, -104, 710, -1000, 10000]
