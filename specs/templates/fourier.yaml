# `spectra` transforms `signals`, [..., n, 2], backwards if `inverted`. The meaning defines those two, the
# `result_shape`, and its `bins_axis`. docs/ops/algorithms.md derives the bound.
meaning:
  spectra: fourier(signals, inverted)
  n: shape(signals)[-2]
  each_signal: "[*shape(signals)[:-2], 2 * n]"
  one_each: "[*shape(signals)[:-2], 1, 1]"
  levels: ceil(log(maximum(n, 1)) / log(2) - 1e-9) + 1
  terms: reshape(sum(reshape(signals != 0, each_signal)), one_each)
  undivided_mass: reshape(sum(reshape(abs(signals), each_signal)), one_each)
  mass: undivided_mass / (maximum(n, 1) if inverted else 1)
  peak: reshape(largest(reshape(abs(spectra), each_signal)), one_each)
  # A direct sum rounds twice for each term, and a fast transform has a twiddle factor and a butterfly on each level.
  wide_unit: mass * (2**-53 if T == float64 else 2**-24)
  roundings: 2 * terms + 32 * levels
  narrow_error: (2 * levels + 2) * peak * epsilon(T) / 2 + roundings * wide_unit
  typical_error: sqrt(1.6 * terms + 64 * levels)
  underflow: terms * (smallest(T) / 2 if T == float16 else smallest_normal(T))
corners:
  not-finite:
    when: broadcast(move(not undivided_mass <= highest(T), -2, bins_axis), result_shape)
    readings:
      undefined:
        why: No algorithm is given, and each spreads NaN, an infinity or an overflow through a signal in its own way.
        undefined: true
accuracy:
  unit: move(wide_unit if bits(T) > 16 else narrow_error, -2, bins_axis)
  ulps: move(roundings, -2, bins_axis) if bits(T) > 16 else 1
  typical: {float32: "move(typical_error, -2, bins_axis)"}
  floor: move(underflow, -2, bins_axis)
  source: TOSA dot products; OpenCL sin and cos
