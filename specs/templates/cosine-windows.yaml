# A window a0 - a1 * cos(angle) + a2 * cos(2 * angle), as the function bodies have it. The meaning defines the coefficients.
signatures:
  17: {T: [numbers], Tsize: [int32, int64]}
inputs:
  points: {type: Tsize, shape: []}
attributes:
  output_datatype: {type: dtype, of: T, default: float32}
  periodic: {type: int, default: 1}
outputs: {y: T}
requires:
  the size is not negative: n >= 0
shapes: {y: "[n]"}
meaning:
  n: reshape(points, [])
  period: n if periodic != 0 else n - 1
  angle: 2 * pi * range(n) / period
  y: a0 - a1 * cos(angle) + a2 * cos(2 * angle)
  # The body computes in float32 whatever the output's type. An angle has 8 roundoffs, from tau, Div and Mul. A cosine
  # has 8, and its product with a rounded coefficient 3. Each of the two additions has 2.
  first_error: abs(a1) * (8 * angle * abs(sin(angle)) + 11)
  second_error: abs(a2) * (16 * angle * abs(sin(2 * angle)) + 11)
  error: 2**-24 * (first_error + second_error + 5 * (abs(a0) + abs(a1) + abs(a2)))
corners:
  no-elements:
    when: n == 0
    may_refuse: true
    readings:
      empty: {why: "The body gives an empty window, but the prose of HammingWindow-29 asks for a positive size."}
  no-period:
    when: n == 1 and period == 0
    readings:
      formula: {why: "The body divides by 0, and gives NaN."}
      peak: {why: "The formula has no value, and the one element is the middle of the window.", set: {angle: "pi + 0 * range(1)"}}
      edge: {why: "The formula has no value, and the one element is the start of the window.", set: {angle: 0.0 * range(1)}}
  integer-result:
    when: isinteger(T)
    readings:
      truncated:
        why: The body casts a float32, which may lie on either side of a whole number.
        between: {y: [trunc(y - error), trunc(y + error)]}
  integer-overflow:
    when: isinteger(T) and not lowest(T) - 1 < y - error <= y + error < highest(T) + 1
    readings:
      undefined: {why: Cast leaves a float that is out of range undefined., undefined: true}
accuracy: {unit: "ulp(y, T) + error", ulps: 1, source: "OpenCL cos and division, in the function body"}
families:
  every-dtype:
    why: The window is cast to any type of number.
    crossed: [version, T, Tsize]
    define: {points: 12, periodic: 0 if Tsize == int32 else 1, output_datatype: T}
    inputs:
      points: {form: fed}
  sizes:
    why: A symmetric window has a period of one less than its size, which may be even or odd, tiny or long.
    main_dtypes: [float32]
    choices:
      T: [float32, float16, float64]
      points: [2, 3, 9, 16, 400, 4099]
      periodic: [null, 1, 0]
      output_datatype: {default: null, typed: T}
      size_form: [fed, constant]
    # The two elements of a symmetric window are its edges, which may be 0.
    require: [points > 2 or absent(periodic) or periodic == 1]
    inputs:
      points: {form: size_form}
  changing:
    why: A window may be empty or have one element, and a compiled program must not remember an earlier size.
    choices:
      T: [float32]
      periodic: [null, 0]
      layout:
        empty: {points: 0}
        one: {points: 1 + 4 * run, runs: 2}
        dynamic: {points: 17 - 6 * run, runs: 3}
    inputs:
      points: {form: fed}
