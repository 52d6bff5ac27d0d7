extends: real-draws
attributes:
  mean: {type: float, default: 0.0}
  scale: {type: float, default: 1.0}
meaning:
  y: mean + scale * normal_sample(sizes)
  standard: (y - mean) / scale
  # The draw is rounded, and so are the attributes, the product and the sum. This is for a draw of size 2.
  blur: (grain * (4 * scale + abs(mean)) + smallest(T)) / scale
  levels: range(17) / 2 - 4
  shares: erfc(-levels / sqrt(2)) / 2
  margin: sqrt(2 * surprise / n)
  farthest: sqrt(2 * (surprise + log(maximum(n, 1))))
  valid: scale >= 0 and isfinite(cast(abs(mean) + 2 * farthest * scale, T))
  few: n == 0 or scale == 0
corners:
  no-distribution:
    when: not valid
    may_refuse: true
    readings:
      undefined: {why: "Nothing is said of a negative scale, or of draws that the dtype cannot hold.", undefined: true}
  one-value:
    when: scale == 0
    may_refuse: true
    readings:
      constant: {why: "Nothing is said of a scale of 0, and only the mean is left."}
  drawn:
    when: true
    readings:
      any-sample:
        why: The values are drawn from a normal distribution.
        random: true
        holds:
          every element lies within reach of the mean: >
            not anywhere(not (y == cast(mean, T) if scale == 0 else abs(standard) <= farthest * (1 + blur)))
          the mean is the one asked for: few or abs(sum(flat)[0] / n) <= margin + blur
          the standard deviation is the scale: few or abs(sqrt(sum(flat * flat)[0] / n) - 1) <= margin + 1 / n + blur
          each stretch of the bell curve has its share of the elements: few or levels_are_met
          the elements are independent: few or independent(standard <= 0, 0.5, blur)
families:
  every-dtype: {define: {mean: 20, scale: 2}}
  shapes: {define: {mean: -3, scale: 0.25}}
  distribution:
    choices:
      bell:
        default: {mean: null, scale: null}
        spelled: {mean: 0, scale: 1}
        mean-only: {mean: -2.5}
        scale-only: {scale: 4}
        narrow: {mean: 0.3, scale: 0.05}
        wide: {mean: -100, scale: 300}
  one-value:
    why: A scale of 0 leaves the mean.
    opsets: [21]
    define: {shape: [67], mean: 0.3, scale: 0}
