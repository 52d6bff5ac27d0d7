# yaml-language-server: $schema=spec.schema.json
format: 2
op: QLinearMatMul
extends: [integer-products, rescaling]
rule: The matrix product of the dequantised operands, quantised with ties to even and saturation.
source: https://onnx.ai/onnx/operators/onnx__QLinearMatMul.html
signatures:
  10: {T1: &bytes [uint8, int8], T2: *bytes, T3: *bytes, TS: [float32]}
  21: {T1: &all [uint8, int8, float8s], T2: *all, T3: *all, TS: [float32, float16, bfloat16]}
inputs: {a: T1, a_scale: TS, a_zero_point: T1, b: T2, b_scale: TS, b_zero_point: T2, y_scale: TS, y_zero_point: T3}
outputs: {y: T3}
requires:
  each scale has as many elements as its zero point: >
    prod(shape(a_scale))[0] == prod(shape(a_zero_point))[0] and prod(shape(b_scale))[0] == prod(shape(b_zero_point))[0]
meaning:
  left_scale: reshape(a_scale, shape(a_zero))
  right_scale: reshape(b_scale, shape(b_zero))
  scaled_in: TS
  mass: reshape(contract(abs(left), abs(right)), total_shape)
families:
  shapes: &common
    choices: &integers {T1: *bytes, T2: *bytes, T3: *bytes, TS: [float32]}
    # Runtimes have kernels for these three combinations. The family `dtypes` has the others.
    require: &usual [T3 == T1, T1 == uint8 or T2 == int8]
    define:
      # About how large the sums are, so that the results fill their dtype and a few saturate.
      spread: 20000 * K + 1 if offsets == 2 else (2 + offsets) * 5000 * sqrt(K) + 500 * offsets * K + 1
    inputs:
      a_scale: {role: scale, shape: a_groups, fill: value / 50, form: weights}
      b_scale: {role: scale, shape: b_groups, fill: value / 300, form: weights}
      y_scale: {role: scale, shape: [], fill: value * spread / 15000 / 100, form: weights}
      y_zero_point: &centre {shape: [], fill: lowest(T3) + 126 + value, form: weights}
  widths: *common
  large: *common
  at-scale: *common
  extremes:
    choices: *integers
    require: [far or (a_high or T1 == int8) and (b_high or T2 == int8), T3 == T1]
    inputs:
      a_scale: {fill: 0.02, form: weights}
      b_scale: {fill: 0.003, form: weights}
      y_scale: {fill: 0.035 * K, form: weights}
      y_zero_point: *centre
  ties:
    why: With scales that are powers of two every tie is exact, and goes to the even quotient whatever the zero point.
    choices:
      T1: *bytes
      T2: *bytes
      T3: *bytes
      step: {halves: 2, quarters: 4, negative: -2, saturated: 0.125}
      offset: {even: 100, odd: 101}
      N: [3, 19]
      weights: [constant, fed]
    main_dtypes: [uint8]
    require: *usual
    inputs:
      a: {shape: [7, 3]}
      b: {shape: [3, N], form: weights}
      a_scale: {fill: 0.5, form: weights}
      b_scale: {fill: 0.25, form: weights}
      y_scale: {fill: step / 8, form: weights}
      a_zero_point: {fill: 3, form: weights}
      b_zero_point: {fill: 4, form: weights}
      y_zero_point: {fill: offset, form: weights}
  dtypes:
    why: Each operand, the scales and the result have a dtype of their own.
    choices:
      b_groups: {per-tensor: [], per-column: [9]}
      shift: {zeros0: 0, zeros-small: 1}
      step: {in-range: 1, saturated: 0.01}
    crossed: [version, TS]
    inputs:
      a: {shape: [5, 19], fill: value * 8}
      b: {shape: [19, 9], fill: value * 8, form: constant}
      a_scale: {role: scale, shape: [], fill: value / (8 if isinteger(T1) else 1), form: constant}
      b_scale: {role: scale, shape: b_groups, fill: value / (8 if isinteger(T2) else 1), form: constant}
      y_scale: {role: scale, shape: [], fill: 3 * value * step, form: constant}
      a_zero_point: {shape: [], pattern: whole, fill: shift * value + 32 * isunsigned(T1), form: constant}
      b_zero_point: {shape: b_groups, pattern: whole, fill: shift * value + 32 * isunsigned(T2), form: constant}
      y_zero_point: {shape: [], pattern: whole, fill: shift * value + 128 * isunsigned(T3), form: constant}
examples:
  - given: {a: [[2], [4], [255]], a_scale: 0.5, a_zero_point: 1, b: [[2]], b_scale: 2, b_zero_point: 0, y_scale: 4, y_zero_point: 201}
    expect: {y: [[201], [203], [255]]}
    reject: {y: [[202], [202], [72]]}
  - given: {a: [[1], [1]], a_scale: [1, 10], a_zero_point: [0, 0], b: [[1, 1]], b_scale: [2, 3], b_zero_point: [0, 0], y_scale: 1, y_zero_point: 0}
    expect: {y: [[2, 3], [20, 30]]}
