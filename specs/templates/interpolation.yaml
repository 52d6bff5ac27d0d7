# Weighted sums of an image's elements. The meaning defines `table`, the taps as a kernel gives them, and `members`, the
# elements at `taps`. Each sum keeps a last axis of length 1.
meaning:
  taps: cast(table[0], int64)
  weights: table[1]
  interpolated: contract(members, weights)
  magnitudes: abs(members)
  # A backend may interpolate as a + t * (b - a), whose error follows the larger of a and b.
  sample_size: maximum(contract(magnitudes, abs(weights)), largest(magnitudes))
  misplacement: contract(magnitudes, table[2])
  # Zero times a NaN or an infinity may be skipped or not, and an infinity may be subtracted from itself.
  near_special: any(not isfinite(members)) and not any(isnan(members) and abs(weights) > table[2])
