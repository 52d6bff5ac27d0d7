# `standardized` is each of `slices`, along its last axis, brought to mean 0 and variance 1, times `gain`, plus `offset`.
# The meaning defines those three; `stash`, the dtype of the statistics; and `coarsest`, that of the steps after them.
# `error` bounds what rounding can do to it. docs/ops/networks.md derives each term.
extends: roundoff
meaning:
  n: count(slices)
  mean: contract(slices, 1) / n
  deviation: slices - mean
  variance: maximum(contract(abs(deviation), abs(deviation)), 0) / n  # on intervals, a contraction may reach below 0
  spread: sqrt(variance + epsilon)
  standardized: deviation / spread * gain + offset
  nonzero: n
  u: epsilon(stash) / 2
  additions: n if bits(stash) > 16 else maximum(pairwise, in_float32)
  # The prose may cast x to the stash type. A kernel that keeps more precision is no less right.
  stash_error: 0 if stash == T else largest(abs(cast(slices, stash) - slices))
  mean_error: (additions + 3) * u * contract(abs(slices), 1) / n + stash_error
  # The mean of the squares minus the square of the mean cancels. As in LayerNormalization, that has room for as long as
  # it keeps three digits, or in bfloat16 one.
  cancellation: 4 * (additions + 4) * u * abs(mean) * abs(mean)
  one_pass: minimum(cancellation, spread * spread * maximum(2**-10, 16 * u))
  underflow: 2 * smallest(stash) if stash == float16 else smallest_normal(stash)
  variance_error: >
    (additions + 4) * u * variance + 2 * ((additions + 3) * u * abs(mean) + stash_error) * sqrt(variance)
    + mean_error * mean_error + one_pass + underflow * any(slices != 0)
  epsilon_error: abs(cast(epsilon, stash) - epsilon)
  least_spread: sqrt(maximum(variance - variance_error, 0) + epsilon - epsilon_error)
  greatest_spread: sqrt(variance + variance_error + epsilon + epsilon_error)
  # Relative: the variance's share, then adding epsilon, the root and a division.
  spread_error: maximum(spread / least_spread - 1, 1 - spread / greatest_spread) + (12 if bits(stash) > 16 else 3) * u
  # Most kernels multiply x and the mean apart, and subtract afterwards.
  deviation_error: mean_error + stash_error + 2 * u * (abs(slices) + 2 * abs(mean))
  last_steps: epsilon(coarsest) / 2 * (3 * abs(deviation / spread * gain) + 2 * abs(offset))
  error: >
    ((abs(deviation) * spread_error + deviation_error * (1 + spread_error)) / spread + smallest(coarsest)) * abs(gain)
    + last_steps
corners:
  squares-overflow:
    when: highest(stash) < contract(abs(slices), abs(slices)) and all(isfinite(slices))
    readings:
      exact: {why: The accumulator may be wider than the input.}
      infinite: {why: A sum of squares may overflow., set: {variance: inf, spread_error: 0}}
      not-a-number: {why: "The mean may overflow too, or one infinity be taken from another.", set: {variance: nan}}
  no-spread:
    when: anywhere(isfinite(variance) and not least_spread > 0)
    readings:
      undefined: {why: "The divisor may round to 0, and nothing is said of that.", undefined: true}
