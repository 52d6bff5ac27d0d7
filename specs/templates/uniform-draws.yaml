extends: real-draws
attributes:
  low: {type: float, default: 0.0}
  high: {type: float, default: 1.0}
meaning:
  width: high - low
  y: low + width * uniform_sample(sizes)
  standard: (y - low) / width
  # The draw is rounded, and so are the ends, the width, the product and the sum.
  blur: (grain * (2 * width + maximum(abs(low), abs(high))) + smallest(T)) / width
  levels: range(17) / 16
  shares: levels
  margin: sqrt(surprise / (2 * n))
  valid: low <= high and isfinite(cast(low, T)) and isfinite(cast(high, T)) and isfinite(cast(width, T))
  few: n == 0 or width == 0
corners:
  no-range:
    when: not valid
    may_refuse: true
    readings:
      undefined: {why: "Nothing is said of a range that is inverted, or that the dtype cannot hold.", undefined: true}
  one-value:
    when: low == high
    may_refuse: true
    readings:
      constant: {why: "Nothing is said of a range of no width, and only one value lies in it."}
  drawn:
    when: true
    readings:
      any-sample:
        why: The values are drawn from a uniform distribution.
        random: true
        holds:
          every element lies from low to high: not anywhere(not cast(low, T) <= y <= cast(high, T))
          the mean is the middle of the range: few or abs(sum(flat)[0] / n - 0.5) <= margin + blur
          the variance is that of a uniform distribution: >
            few or abs(sum((flat - 0.5)**2)[0] / n - 1 / 12) <= margin / 4 + blur * (1 + blur)
          each part of the range has its share of the elements: few or levels_are_met
          the elements are independent: few or independent(standard <= 0.5, 0.5, blur)
families:
  every-dtype: {define: {low: 2, high: 5}}
  shapes: {define: {low: -3, high: -2}}
  distribution:
    choices:
      range:
        default: {low: null, high: null}
        spelled: {low: 0, high: 1}
        low-only: {low: -1}
        high-only: {high: 10}
        negative: {low: -7.5, high: -2.3}
        narrow: {low: 1, high: 1.5}
        wide: {low: -1000, high: 3000}
  one-value:
    why: A range of no width leaves one value.
    opsets: [21]
    define: {shape: [67], low: 0.3, high: 0.3}
