# yaml-language-server: $schema=spec.schema.json
format: 2
op: DynamicQuantizeLinear
rule: Quantises x with the scale and zero point that spread its range, widened to hold 0, over 0 to 255.
source: https://onnx.ai/onnx/operators/onnx__DynamicQuantizeLinear.html
signatures:
  11: {T: [float32]}
inputs: {x: T}
outputs: {y: uint8, y_scale: float32, y_zero_point: uint8}
shapes: {y: shape(x), y_scale: "[]", y_zero_point: "[]"}
meaning:
  elements: reshape(x, [prod(shape(x))[0]])
  low: minimum(least(elements)[0], 0)
  extent: maximum(largest(elements)[0], 0) - low
  step: where(extent == 0, 1, extent / 255)
  y_scale: step
  exactly: step == 2**52 * ulp(step, float64)
  # The scale has the bounds of Sub and Div, and a quotient by it has that of another Div.
  relative_error: where(exactly, 0, 3.5 * ulp(step, T) / step + 2.5 * epsilon(T))
  ideal_offset: -low / step
  offset: within(ideal_offset, relative_error * ideal_offset)
  y_zero_point: round(minimum(maximum(offset, 0), 255))
  quotient: within(x / step, relative_error * abs(x / step))
  y: round(minimum(maximum(round(quotient) + y_zero_point, 0), 255))
  # These judge the outputs together, so they are in terms of the zero point that the backend gave.
  reach: relative_error * abs(x / step)
  least_y: minimum(maximum(round(x / step - reach) + y_zero_point, 0), 255)
  greatest_y: minimum(maximum(round(x / step + reach) + y_zero_point, 0), 255)
corners:
  no-scale:
    when: anywhere(not isfinite(x)) or extent > highest(T) or step < smallest_normal(T)
    readings:
      undefined:
        why: Nothing is said of NaN or infinity, or of a range or a scale that float32 cannot hold in full.
        undefined: true
  zero-point-on-a-tie:
    when: >
      not exactly and smallest_normal(T) <= step and extent <= highest(T)
      and abs(ideal_offset - floor(ideal_offset) - 0.5) <= relative_error * ideal_offset
    readings:
      either:
        why: The rounding of the scale decides the tie, as it does for every symmetric range.
        holds:
          the zero point is next to its ideal value: abs(y_zero_point - ideal_offset) < 1
          y is quantised with the zero point that is returned: least_y <= y <= greatest_y
accuracy:
  ulps: where(exactly, 0, 3.5)
  source: WebNN sub and OpenCL divide
families:
  ranges:
    why: The range is widened to hold 0, and its ends may lie anywhere in the tensor.
    choices:
      data:
        both-signs: {signs: mixed, shift: 0.3}
        positive: {signs: positive}
        negative: {signs: negative}
        far-from-zero: {signs: positive, shift: 100}
        sparse: {signs: sparse}
        one-value: {signs: positive, spread: 0, shift: -0.7}
        zeros: {signs: positive, spread: 0}
      size: {ordinary: 1, tiny: 2**-100, huge: 2**100}
      shape: {rank0: [], len1: [1], len3: [3], len67: [67], 5x7: [5, 7], rank4: [2, 3, 5, 7], len20011: [20011]}
    define: {spread: 1, shift: 0}
    inputs:
      x: {shape: shape, pattern: signs, fill: (value * spread + shift) * size}
  extremes:
    why: A vector kernel or a thread may lose the least or the greatest element at some place.
    choices:
      length: [9, 67, 20011]
      sign: {greatest: 1, least: -1}
    define: {runs: 4}
    inputs:
      x: {shape: [length], fill: "where(place == (length - 1) * run // 3, 3 * sign, value)"}
  ties:
    why: With a scale that is a power of two every tie is exact, in the zero point and in the elements.
    choices:
      start: {zero0: 0, zero1: -1, zero-2.5: -2.5, zero-3.5: -3.5, zero-127.5: -127.5, zero-128: -128, zero-255: -255}
      step: {scale1: 1, scale0.125: 0.125}
    inputs:
      x: {shape: [511], fill: (start + place / 2) * step}
  symmetric:
    why: The zero point of a symmetric range is on a tie, and y must follow whichever way it goes.
    choices:
      end: [1, 3, 0.1, 7.7]
    inputs:
      x: {values: [end, -end], shape: [67], fill: value * end}
  changing:
    why: A compiled program must not remember the range or the size of an earlier run.
    choices:
      length: {same-size: 19, dynamic: 5 + 9 * run, to-empty: 7 * (run != 1)}
    define: {runs: 3}
    inputs:
      x: {shape: [2, length], fill: value * (9 - 4 * run) + run}
  after-activation:
    why: Its input is seldom exact in a model.
    choices:
      first: [Relu, Tanh, Exp]
    inputs:
      x: {shape: [5, 19], fill: value + 0.3}
    before: [{op: first}]
examples:
  - given: {x: [-1, 0.5, 1.5, 254]}
    expect: {y: [0, 1, 3, 255], y_scale: 1, y_zero_point: 1}
    reject: {y: [1, 2, 2, 254], y_scale: "above(1, T)", y_zero_point: 0}
  - {given: {x: [-510, -2]}, expect: {y: [0, 254], y_scale: 2, y_zero_point: 255}}
  - {given: {x: [0, 0]}, expect: {y: [0, 0], y_scale: 1, y_zero_point: 0}, reject: {y_scale: 0}}
