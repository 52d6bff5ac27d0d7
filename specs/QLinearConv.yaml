# yaml-language-server: $schema=spec.schema.json
format: 2
op: QLinearConv
extends: [integer-convolutions, rescaling]
rule: The convolution of the dequantised operands plus the bias, quantised with ties to even and saturation.
source: https://onnx.ai/onnx/operators/onnx__QLinearConv.html
signatures:
  10: {T1: &bytes [uint8, int8], T2: *bytes, T3: *bytes}
inputs:
  x: T1
  x_scale: float32
  x_zero_point: T1
  w: T2
  w_scale: float32
  w_zero_point: T2
  y_scale: float32
  y_zero_point: T3
  B: {type: int32, optional: true}
outputs: {y: T3}
requires:
  x has one scale: rank(left_scale) == 0
  w has one scale, or one for each filter: rank(right_scale) > 0
  B has one element for each filter: absent(B) or rank(B) == 1 and shape(B)[0] == filters
# The prose gives no rounding of its own. That of QuantizeLinear and QLinearMatMul is the only one that ONNX has.
meaning:
  by_filter: "[filters, *broadcast(1, [axes])]"
  left_scale: reshape(x_scale, [])
  right_scale: reshape(broadcast(w_scale, [filters]), by_filter)
  scaled_in: float32
  bias: reshape(B, by_filter) if present(B) else 0  # its scale is the product of the two
  total: products + bias
  mass: reshape(contract(abs(left), abs(right)), result_shape) + abs(bias)
families:
  geometry: &common
    choices: &bias {bias: [false, true]}
    define: &spread
      # About how large the sums are, so that the results fill their dtype and a few saturate.
      spread: (3 if offsets == 1 else 2) * 5000 * sqrt(terms) + (500 * terms if offsets == 1 else 0)
      terms: C * prod(kernel)
    # Runtimes have kernels for these three combinations. The family `ties` has the others.
    require:
      - same or size + (begin + end if present(begin) else 0) >= extent
      - &one_sign T3 == T1 and (T1 == uint8 or T2 == int8)
    inputs: &scales
      x_scale: {role: scale, shape: [], fill: value / 50, form: weights}
      w_scale: {role: scale, shape: w_groups, fill: value / 300, form: weights}
      y_scale: {role: scale, shape: [], fill: value * spread / 15000 / 100, form: weights}
      y_zero_point: &centre {shape: [], fill: lowest(T3) + 126 + value, form: weights}
      B: {shape: [count * M], fill: value * spread / 19, form: weights, when: bias}
  same-padding:
    choices: {T3: [uint8]}
    define: {<<: *spread, bias: false}
    inputs: *scales
  channels: {<<: *common, require: [C * M * count * prod(kernel) < 20000, *one_sign]}
  sizes: {<<: *common, require: [*one_sign]}
  at-scale: {<<: *common, require: [*one_sign]}
  extremes:
    require: [far or (x_high or T1 == int8) and (w_high or T2 == int8), T3 == T1]
    inputs:
      x_scale: {fill: 0.02, form: weights}
      w_scale: {fill: 0.003, form: weights}
      y_scale: {shape: [], fill: 0.035 * C * prod(kernel), form: weights}
      y_zero_point: *centre
  ties:
    why: With scales that are powers of two every tie is exact, and goes to the even quotient whatever the zero point.
    choices:
      <<: *bias
      step: {halves: 2, quarters: 4, negative: -2, saturated: 0.125}
      offset: {even: 100, odd: 101}
      groups: {default: {C: 16}, depthwise: {group: 16, C: 1}}
      centre: {symmetric-weights: 0, centred: 4}
      weights: [constant, fed]
    crossed: [T1, T2, T3]
    inputs:
      x: {shape: [1, 16, 3, 5]}
      w: {shape: [16, C, 1, 2], form: weights}
      x_scale: {fill: 0.5, form: weights}
      w_scale: {fill: 0.25, form: weights}
      y_scale: {fill: step / 8, form: weights}
      x_zero_point: {fill: 3, form: weights}
      w_zero_point: {fill: centre, form: weights}
      y_zero_point: {fill: offset, form: weights}
      B: {shape: [16], form: weights, when: bias}
  large-bias:
    why: A bias has all 32 bits, and one that is far out of range saturates.
    choices:
      size: {past-16-bits: 2**14, past-24-bits: 2**27}
      step: {in-range: size / 12, saturated: 1 / 64}
    crossed: [T1, T2]
    require: [*one_sign]
    define: {weights: constant}
    inputs:
      x: {shape: [1, 3, 4, 5]}
      w: {shape: [17, 3, 2, 2], form: weights}
      x_scale: {fill: 1, form: weights}
      w_scale: {fill: 1, form: weights}
      y_scale: {fill: step, form: weights}
      x_zero_point: {fill: 3, form: weights}
      w_zero_point: {fill: 0, form: weights}
      y_zero_point: *centre
      B: {shape: [17], fill: value * size + place, form: weights}
examples:
  - given: {x: [[[2, 4, 255]]], x_scale: 0.5, x_zero_point: 1, w: [[[2]]], w_scale: 2, w_zero_point: 0, y_scale: 4, y_zero_point: 201}
    expect: {y: [[[201, 203, 255]]]}
    reject: {y: [[[202, 202, 72]]]}
  - given: {x: [[[3]]], x_scale: 2, x_zero_point: 0, w: [[[1]], [[2]]], w_scale: [1, 10], w_zero_point: [0, 1], y_scale: 1, y_zero_point: 0, B: [1, 2]}
    expect: {y: [[[8], [100]]]}
