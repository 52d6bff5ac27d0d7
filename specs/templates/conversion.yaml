# From the dtype T1 to T2.
outputs: {y: T2}
crossing: lean
meaning: {y: "cast(x, T2)"}
corners:
  out-of-range:
    when: isfloat(T1) and isinteger(T2) and not 1.0 * lowest(T2) <= trunc(x) < highest(T2) + 1.0
    readings:
      undefined: {why: The prose leaves a float that the integer type cannot hold undefined., undefined: true}
  rounding:
    when: isfloat(T2) and bits(T2) == 16 and bits(T1) > 16 and T1 != string and abs(cast(cast(x, float32), T2) - y) > 0
    readings:
      nearest: {why: "No rounding rule is given for these types, and IEEE 754 rounds to nearest even."}
      through-float32:
        why: No rounding rule is given, and processors reach 16 bits from float32 only.
        set: {y: "cast(cast(x, float32), T2)"}
values:
  x:
    - edges(T1)
    - around(lowest(T2), T1)
    - around(highest(T2), T1)
    - around(smallest(T2) / 2, T1)
    - steps(-2.5, 2.5, 11)
    - around(1, T1)
    - around(-1, T1)
    # Ties of float16, bfloat16 and float32, which round down, up, and to infinity.
    - around(1 + 2**-11, T1)
    - around(1 + 3 * 2**-8, T1)
    - around(1 + 2**-24, T1)
    - around(65520, T1)
    - around(2051, T1)
    - around(2**24 + 3, T1)
    - 256
    - 2**32
families:
  rounds-twice:
    why: These lie just beside a tie of the result, and float64 rounds them onto it.
    choices:
      T1: [int64, uint64]
      T2: [float32, bfloat16]
    crossed: [version]
    define: {half: 2**-24 if T2 == float32 else 2**-8}
    inputs:
      x:
        values:
          - cast(2**53 * (1 + half), int64) + 1
          - cast(2**54 * (1 + 3 * half), int64) - 1
          - cast(2**60 * (1 + half), int64) + 1
          - cast(2**60 * (1 + 3 * half), int64) - 1
          - cast(2**62 * (1 + 5 * half), int64) + 1
          - -cast(2**60 * (1 + half), int64) - 1
          - -cast(2**62 * (1 + 3 * half), int64) + 1
          - cast(2**63 * (1 + half), uint64) + 1
          - cast(2**63 * (1 + 3 * half), uint64) - 1
          - cast(2**64 * (1 - half / 2), uint64) - 1
        shape: [67]
        pattern: varied
