# yaml-language-server: $schema=spec.schema.json
format: 2
op: LRN
extends: roundoff
rule: Each element divided by (bias + alpha / size * the sum of squares over neighbouring channels) to the power beta.
source: https://onnx.ai/onnx/operators/onnx__LRN.html
signatures:
  1: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
inputs: {x: T}
attributes:
  alpha: {type: float, default: 0.0001}
  beta: {type: float, default: 0.75}
  bias: {type: float, default: 1}
  size: {type: int, required: true}
outputs: {y: T}
requires:
  x has a batch and channels: rank(x) >= 2 and shape(x)[1] > 0
  the size is positive: size > 0
shapes: {y: shape(x)}
meaning:
  squares: move(abs(x) * abs(x), 1, -1)
  # From "c - floor((size - 1) / 2)" to "c + ceil((size - 1) / 2)", so an even size reaches further up than down.
  neighbours: windows(pad(squares, [(size - 1) // 2, size // 2], 0), [size], [1], [1])
  square_sum: move(reshape(contract(neighbours, 1), shape(squares)), -1, 1)
  base: bias + alpha / size * square_sum
  y: x / pow(base, beta)
  n: size + 1
  nonzero: n
  # A sum that slides over the channels keeps the rounding of terms that have left it. That has room for as long as it
  # keeps three digits.
  slid: 2 * shape(x)[1] * u * (abs(bias) + abs(alpha) / size * move(contract(where(isfinite(squares), squares, 0), 1), -1, 1))
  # Relative. The attributes and alpha / size may be rounded to T, where they and the squares may be subnormal.
  base_error: >
    (((additions + 4) * u * (abs(bias) + abs(alpha) / size * square_sum) + smallest(T) * (square_sum + size + abs(alpha)))
    / abs(base) + minimum(slid / abs(base), 2**-10))
  # The power may be exp(beta * log(base)), with beta rounded to T. Then comes a division.
  power_error: u * (2 * abs(beta * log(abs(base))) + (69 if bits(T) > 16 else 6))
corners:
  no-spatial-axis:
    when: rank(x) == 2
    may_refuse: true
    readings:
      computed: {why: "The prose has the axes D1 to Dn, and does not say whether n may be 0."}
  squares-overflow:
    when: highest(T) < maximum(square_sum, abs(base)) and isfinite(square_sum)
    readings:
      exact: {why: The accumulator may be wider than the input.}
      infinite: {why: The sum of squares may overflow., set: {base: bias + alpha * inf}}
  power-out-of-range:
    when: isfinite(base) and (base_error >= 1 or not smallest_normal(T) <= pow(abs(base), beta) <= highest(T))
    readings:
      undefined: {why: "The divisor may round to 0 or overflow, and nothing is said of that.", undefined: true}
accuracy:
  unit: u * abs(y)
  ulps: where(isfinite(base), (expm1(-abs(beta) * log1p(-base_error)) + power_error) / u, 0)
  source: TOSA dot products; WebNN pow and div
families:
  attributes:
    why: The window is cut off at the first and the last channel, and some exponents have kernels of their own.
    main_dtypes: [float32]
    choices:
      size: [1, 3, 5, 9]
      alpha: [null, 0.0001, 0.3, 2]
      beta: [null, 0.75, 0.5, 1, 1.3]
      bias: [null, 1, 2.5, 0.125]
      shape: {unequal: [2, 7, 3, 4], square: [5, 5, 5, 5], one-channel: [2, 1, 3, 4], one-place: [3, 6, 1, 1]}
    # Large enough for the sum of squares to count beside the bias.
    define: {reach: 64 if absent(alpha) or alpha < 0.01 else 2}
    inputs: &operand {x: {shape: shape, fill: reach * value}}
  even-sizes:
    why: A window of even size has one more channel after its own than before.
    choices:
      size: [2, 4, 8]
      shape: {unequal: [2, 7, 3, 4], few-channels: [1, 3, 2, 5]}
    define: {alpha: 1.5, reach: 2}
    inputs: *operand
  ranks:
    why: The prose allows any number of axes after the channels.
    crossed: [version, T]
    choices:
      shape: {rank3: [2, 5, 7], rank4: [2, 5, 1, 7], rank5: [2, 5, 2, 3, 4]}
    define: {size: 3, alpha: 1.5, reach: 2}
    inputs: *operand
  unusual-attributes:
    why: Nothing limits the attributes to positive numbers.
    choices:
      T: [float32, float16]
      unusual: {bias0: {bias: 0}, alpha0: {alpha: 0}, beta0: {beta: 0}, beta-1: {beta: -1}, alpha-negative: {alpha: -0.125}}
    define: {size: 3, alpha: 2}
    inputs: {x: {shape: [2, 5, 3, 4], pattern: positive}}
  widths:
    why: Kernels work on whole vectors of channels or of places, and split a large image among threads.
    opsets: [newest]
    choices:
      T: [float32, float16]
      shape: {len8: [2, 8, 3, 3], len17: [1, 17, 4, 4], len96: [2, 96, 5, 7], large: [3, 5, 33, 35]}
      size: [3, 5]
    define: {alpha: 0.5, reach: 2}
    inputs: *operand
  outliers:
    why: A sum that slides over the channels must forget a large value, a NaN or an infinity once it has passed.
    opsets: [newest]
    choices:
      data: {with-nan: {data: with_nan}, with-inf: {data: with_inf}, large: {first: 100 if T == float16 else 30000}}
    define: {size: 3, alpha: 1.5, data: positive, first: 1}
    inputs:
      x: {shape: [1, 33, 2, 2], along: [1], pattern: data, fill: "value * where(place == 0, first, 1)"}
  changing:
    why: An empty batch gives an empty result, and a compiled program must not remember the sizes of an earlier run.
    choices:
      T: [float32]
      layout: {empty: {shape: [0, 5, 3, 4]}, dynamic: {shape: [1 + run, 9 - 3 * run, 3, 2 + run], runs: 3}}
    define: {size: 3, alpha: 1.5, reach: 2}
    inputs: *operand
examples:
  - given: {x: [[[1], [2], [3]]], size: 2, alpha: 2, beta: 1, bias: 3}
    expect: {y: [[[0.125], [0.125], [0.25]]]}
    reject: {y: [[[0.25], [0.25], [0.1875]]]}
  - {given: {x: [[[100]]], size: 1}, expect: {y: [[[59.460356]]]}, reject: {y: [[[59.47]]]}}
