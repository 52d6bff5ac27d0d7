# `scattering`, where `reduction` may combine an element of x with all the updates that are addressed to it.
# Each family's `index_shape` is that of indices which send `sent` rows of `width` updates along the first axis.
extends: partial-sums
attributes:
  reduction: {type: string, default: "'none'", since: 16}
requires:
  the reduction is none, add or mul; from version 18 also max or min; from 29 also mean, but not of bools: >
    combination == 'none' or combination == 'add' or combination == 'mul' or selecting and version >= 18
    or averaging and version >= 29 and T != bool
meaning:
  combination: reduction if present(reduction) else 'none'
  averaging: combination == 'mean'
  adding: combination == 'add' or averaging
  multiplying: combination == 'mul'
  selecting: combination == 'max' or combination == 'min'
  n: hits + 1
  y: >
    (total // n if isinteger(T) else total / n) if averaging else total if adding else product if multiplying
    else extreme if selecting else replaced
  # Sums. NaN and infinities are added apart, so that they never meet an overflow of the other terms.
  finite_x: where(isfinite(x), x, 0)
  finite_updates: where(isfinite(updates), updates, 0)
  infinities: accumulate(where(isfinite(x), 0, x), places, where(isfinite(updates), 0, updates), '+')
  total: where(infinities == 0, accumulate(x, places, updates, '+'), infinities)
  gains: accumulate(maximum(finite_x, 0), places, maximum(finite_updates, 0), '+')
  losses: accumulate(minimum(finite_x, 0), places, minimum(finite_updates, 0), '+')
  # The prose fixes the mean of infinite terms, and converts a mean to T only after the division.
  may_overflow: adding and T != bool and (not averaging and not isnan(infinities) or T != float16 and infinities == 0)
  up: may_overflow and gains > highest(T)
  down: may_overflow and losses < lowest(T)
  nonzero: n if averaging else accumulate(x != 0, places, updates != 0, '+')
  whole: accumulate(x == floor(x), places, updates == floor(updates), 'minimum') and gains - losses <= 2 / epsilon(T)
  sum_roundoff: accumulate(u * abs(x), places, u * abs(updates), '+')
  # The prose adds one update after another in T, so `add` is allowed a running total even in 16 bits.
  sum_bound: additions + 3 if averaging else where(whole, 0, nonzero)
  # Products.
  product: accumulate(x, places, updates, '*')
  x_factor: where(x == 0 or isinf(x), 1, 1.0 * abs(x))
  update_factor: where(updates == 0 or isinf(updates), 1, 1.0 * abs(updates))
  large: accumulate(maximum(x_factor, 1), places, maximum(update_factor, 1), '*')
  small: accumulate(minimum(x_factor, 1), places, minimum(update_factor, 1), '*')
  absorbing: accumulate(x == 0 or isinf(x), places, updates == 0 or isinf(updates), 'maximum')
  inexact_factors: accumulate(abs(x) != 1, places, abs(updates) != 1, '+')
  product_bound: expm1(minimum(u * inexact_factors, 80)) / u + 1
  # Extremes.
  extreme: accumulate(x, places, updates, 'maximum' if combination == 'max' else 'minimum')
  greatest_number: accumulate(where(isnan(x), -inf, x), places, where(isnan(updates), -inf, updates), 'maximum')
  least_number: accumulate(where(isnan(x), inf, x), places, where(isnan(updates), inf, updates), 'minimum')
corners:
  float64-sum-overflows:
    when: T == float64 and (up or down)
    readings:
      undefined: {why: "No order is given, and there is no wider type in which to add.", undefined: true}
  partial-product:
    when: >
      multiplying and isfloat(T) and hits > 1
      and (large > highest(T) and (small < 1 or absorbing) or small < smallest_normal(T) and (large > 1 or absorbing))
    readings:
      undefined: {why: "No order is given, and a partial product may overflow or vanish.", undefined: true}
  integer-product-overflows:
    when: multiplying and isinteger(T) and hits > 0 and large > highest(T)
    readings:
      undefined: {why: Nothing is said of a partial product that the type cannot hold., undefined: true}
  nan-input:
    when: selecting and isfloat(T) and isnan(extreme) and least_number <= greatest_number
    readings:
      propagated: {why: "Nothing is said of NaN, and numpy's maximum and minimum propagate it."}
      dropped:
        why: C's fmax and fmin skip NaN. Comparing and selecting may also lose the numbers before it, and no order is given.
        set: {y: greatest_number if combination == 'max' else least_number}
        between: {y: [least_number, greatest_number]}
accuracy:
  exact: not (adding or multiplying) or hits == 0
  unit: u * abs(product) if multiplying else sum_roundoff / (n if averaging else 1)
  # In float64, the oracle rounds as often as a backend does.
  ulps: (product_bound if multiplying else sum_bound) * (2 if T == float64 else 1)
  floor: n * smallest(T) / 2 if averaging else 0
  source: TOSA dot products; WebNN reduceProduct
families:
  reductions:
    why: Each reduction has a kernel for each dtype, and takes in the element of x once, however often it is addressed.
    opsets: [16, 18, newest]
    crossed: [version]
    choices:
      T: [numbers, bool]
      reduction: &combining {add: "'add'", mul: "'mul'", max: "'max'", min: "'min'", mean: "'mean'"}
    define: {sent: 9, width: 7, data: mixed if isfloat(T) or reduction != 'mul' else whole}
    require: &reduction-exists
      - version >= 18 or absent(reduction) or reduction == 'none' or reduction == 'add' or reduction == 'mul'
      - absent(reduction) or reduction != 'mean' or version >= 29 and T != bool
    inputs: &rows
      x: {shape: [6, width], pattern: data}
      indices: {role: index, size: 6, shape: index_shape, pattern: positive}
      updates: {shape: [sent, width], pattern: data}
  chosen-values:
    why: A maximum must not start from 0, wide integers must not pass through a float, and special values must stay in place.
    opsets: [18, newest]
    crossed: [version, reduction]
    choices:
      T: [float32, float16, int64]
      Tind: [int64]
      reduction: *combining
      numbers:
        all-negative: {data: negative}
        all-positive: {data: positive}
        one-nan: {data: with_nan, special: true}
        one-infinity: {data: with_inf, special: true}
        any-bits: {data: varied}
        wide: {data: whole, offset: 2**54 + 1 if T == int64 else 40000 if T == float16 else 2**24 - 8}
    define: {sent: 7, width: 9, offset: 0, special: false}
    require:
      - reduction != 'mean' or version >= 29
      - isfloat(T) or not special
    inputs:
      <<: *rows
      x: {shape: [6, width], pattern: data, fill: value + offset}
      updates: {shape: [sent, width], pattern: data, fill: value + (0 if reduction == 'mul' else offset)}
  contention:
    why: Threads that update one element at once lose some updates. Small whole numbers show a single lost one.
    opsets: [18, newest]
    crossed: [version, reduction]
    choices:
      T: [float32, int64]
      Tind: [int64]
      reduction: *combining
      layout:
        one-column: {sent: 2**13 + 3, width: 1}
        long-rows: {sent: 259, width: 131}
    define: {data: whole}
    require: *reduction-exists
    inputs:
      <<: *rows
      updates:
        shape: [sent, width]
        pattern: whole
        fill: where(value < 0, -1, 1) if reduction == 'mul' else value * (1 + row % 251)
