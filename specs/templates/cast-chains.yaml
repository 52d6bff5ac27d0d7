families:
  then-cast:
    why: Optimisers merge two casts into one, which is wrong when the first loses something.
    opsets: [13, newest]
    choices:
      T1: [numbers, bool]
      T2: [numbers, bool]
      last_type: [numbers, bool]
    require: [version == 13 or T1 != T2, version == 13 or T2 != last_type]
    crossed: [version, T1, T2, last_type]
    inputs:
      x:
        values:
          - steps(-2.5, 2.5, 21)
          # Each is changed by some type, and fits the next wider one.
          - 100.7
          - 127
          - 200
          - -100
          - 256
          - 259
          - -300
          - 2049
          - 2051
          - 40001
          - -40001
          - 65519
          - 2**16
          - 2**16 + 3
          - 2**24 + 1
          - -2**24 - 3
          - 2**31 + 5
          - 2**32
          - 2**32 + 3
          - 2**53 + 1
          - 2**63 + 3
          # These round up to a whole number, or down to 0.
          - below(1, T1)
          - below(3, T1)
          - below(127, T1)
          - 1e-8
          - 1e-46
          # These round onto a tie of the next narrower type.
          - 1 + 2**-11 + 2**-20
          - 1 + 2**-11 + 2**-30
          - 1 + 2**-8 + 2**-12
          - 1 + 2**-8 + 2**-30
          - 2**12 + 2**4 + 1
          - 2**30 + 2**22 + 1
          - 2**60 + 2**52 + 1
          - 2**60 + 2**36 + 1
          - 1 + 2**-40
          - 1 / 3
          - 1e39
          - lowest(T1)
          - highest(T1)
          - inf
          - nan
        # An integer type must hold what a float brings it.
        keep: >-
          (not (isfloat(T1) and isinteger(T2)) or 1.0 * lowest(T2) <= trunc(value) < highest(T2) + 1.0)
          and (not (isfloat(T2) and isinteger(last_type))
          or 1.0 * lowest(last_type) <= trunc(cast(value, T2)) < highest(last_type) + 1.0)
    after: [{op: Cast}]
    outer_type: last_type
