# What `conversion` does for a narrow T2. The tables are in the prose of Cast, and in ONNX's pages on each dtype.
attributes:
  saturate: {type: bool, default: true, since: 19}
  round_mode: {type: string, default: "'up'", since: 24}
meaning:
  y: converted
  converted: cast(x if not (isnarrow(T2) and isfloat(T2)) else power if to_powers else limited, T2)
  # With no saturation, `cast` overflows as the tables say: to infinity, or else NaN, or else the greatest value.
  limited: >
    where(isinf(x) and version < 24 and (T2 == float8_e4m3fnuz or T2 == float8_e5m2fnuz), nan,
    minimum(maximum(x, lowest(T2)), highest(T2))) if saturate else x
  to_powers: T2 == float8_e8m0fnu
  binade: 2**52 * ulp(x, float64)
  power_below: where(binade > x, binade / 2, binade) if bits(T1) == 64 and isinteger(T1) else binade
  body_drops_mode: false
  mode: round_mode
  goes_up: x > power_below if mode == 'up' else x >= 1.5 * power_below if mode == 'nearest' else false
  rounded_power: where(goes_up, 2 * power_below, power_below)
  # The table has 0 for 0, which can only be the code 0: the least value.
  power: >
    where(x > highest(T2), highest(T2) if saturate else nan,
    where(x < lowest(T2), lowest(T2) if saturate else nan, where(isnan(x), nan, rounded_power)))
  to_packed: isfloat(T1) and isnarrow(T2) and isinteger(T2)
corners:
  fraction-to-packed:
    when: to_packed and isfinite(x) and round(x) != trunc(x)
    consistent: true
    readings:
      nearest: {why: ONNX's pages on the 4-bit and 2-bit integers round to nearest even., set: {y: "cast(round(x), T2)"}}
      toward-zero: {why: "Cast itself gives no rule for these types, and this is what it does for other integers."}
  rounds-out-of-range:
    when: to_packed and not lowest(T2) <= round(x) <= highest(T2)
    readings:
      undefined: {why: The prose leaves a float that the integer type cannot hold undefined., undefined: true}
  no-nan:
    when: isfloat(T2) and bits(T2) < 8 and isnan(x)
    readings:
      undefined: {why: "ONNX's page on float4 gives 6, and that on float6 calls it unspecified for both.", undefined: true}
  negative-to-powers:
    when: to_powers and (x < 0 or 1 / x < 0)
    readings:
      undefined: {why: The table leaves negative numbers and -0 unspecified., undefined: true}
  round-mode:
    since: 24
    when: body_drops_mode and to_powers and round_mode != 'up'
    consistent: true
    readings:
      as-given: {why: The attribute means what it does in Cast.}
      always-up: {why: CastLike's function body does not pass the attribute on to its Cast., set: {mode: "'up'"}}
  rounds-into-range:
    when: >
      to_powers and not saturate and mode != 'nearest'
      and (x > highest(T2) or 0 < x < lowest(T2)) and lowest(T2) <= rounded_power <= highest(T2) and isfinite(x)
    readings:
      nan: {why: "The table has no column for this mode, and its other one tests the range before rounding."}
      rounded: {why: The tables of the other float8 types test the range after rounding., set: {power: rounded_power}}
families:
  narrow-pairs:
    why: Each pair of dtypes has a kernel of its own, or goes through a third.
    opsets: [25]
    require: &mixed [T1 != T2, isnarrow(T1) or isnarrow(T2)]
    inputs: &every-value
      x:
        values:
          - edges(T1)
          - steps(-9, 17, 105)
          - around(lowest(T2), T1)
          - around(highest(T2), T1)
          - around(smallest(T2) / 2, T1)
          - around(17, T1)
          - around(18, T1)
          - around(2**-127, T1)
        shape: [391]
        pattern: varied
  narrow-versions:
    why: Each version has its own list of dtypes, and its own table.
    choices:
      T1: [float32, narrow-28]
      T2: [float32, narrow-28]
    crossed: [version]
    require: [T1 != T2, T1 == float32 or T2 == float32]
    inputs: *every-value
  narrow-ties:
    why: Every tie of a narrow float and its two neighbours, from below the least value to past the greatest.
    opsets: [19, 21, 23, 24, 25, 28]
    choices:
      T1: [floats]
      T2: [float8s, float4_e2m1fn, float6_e2m3fn, float6_e3m2fn]
      saturate: [null, true, false]
    main_dtypes: [float32]
    crossed: [saturate]
    inputs:
      x:
        values: [inf, -inf, nan, -nan, 0.0, -0.0, highest(T1), lowest(T1), smallest(T1), -smallest(T1)]
        shape: [6, 593 if highest(T2) > 448 else 369 if bits(T2) == 8 else 209]
        fill: >
          (1 - 2 * (row % 2)) * (16 + place % 16) * 2**(place // 16) * smallest(T2) / 128
          * (1 + (row // 2 - 1) * epsilon(T1))
  powers-of-two:
    why: Each mode rounds its own way, at each power of two and halfway between them.
    opsets: [24, 25, 28]
    choices:
      T1: [floats, int64]
      T2: [float8_e8m0fnu]
      saturate: [null, true, false]
      round_mode: [null, up, down, nearest]
    main_dtypes: [float32]
    crossed: [saturate, round_mode]
    inputs:
      x:
        values:
          - edges(T1)
          - steps(0.125, 9, 72)
          - around(1, T1)
          - around(3, T1)
          - around(2**60, T1)
          - around(3 * 2**60, T1)
          - around(2**-126, T1)
          - around(1.5 * 2**-127, T1)
          - around(2**-127, T1)
          - around(1.5 * 2**126, T1)
          - around(2.0**127, T1)
          - around(1.5 * 2**127, T1)
          - spread(2**-130, 2.0**128, 301, T1)
        keep: not (value < 0 or 1 / value < 0)
  attributes-elsewhere:
    why: "`saturate` and `round_mode` only apply to float8, so they must change nothing for another dtype."
    opsets: [25]
    choices:
      T1: [float32]
      T2: [float16, int8, int4, float8_e4m3fn]
      saturate: [null, true, false]
      round_mode: [null, down]
    require: [present(saturate) or present(round_mode)]
    inputs:
      x: {values: ["steps(-8, 7, 16)", 1.1, 1.9, 1e6, -inf]}
  packed-lengths:
    why: Several elements share a byte, so the last byte may be part empty, and a row or a thread may start inside one.
    opsets: [25, 28]
    choices:
      T1: [float32, int8, int4, uint4, int2, uint2, float4_e2m1fn, float6_e2m3fn, float6_e3m2fn]
      T2: [float32, int8, int4, uint4, int2, uint2, float4_e2m1fn, float6_e2m3fn, float6_e3m2fn]
      shape: {rank0: [], empty: [0, 3], len1: [1], len2: [2], len3: [3], len6: [6], 3x3: [3, 3], len65539: [65539]}
    define: {runs: 1 if any(shape > 9) else 3}
    require:
      - T1 != T2
      - bits(T1) < 8 or bits(T2) < 8
      - version == 25 or bits(T1) == 6 or bits(T2) == 6
      - isinteger(T1) or isfloat(T2) or not isnarrow(T1)
    inputs:
      x:
        shape: shape
        pattern: whole
        fill: minimum(maximum(value, maximum(lowest(T1), lowest(T2))), minimum(highest(T1), highest(T2)))
