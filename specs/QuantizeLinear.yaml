# yaml-language-server: $schema=spec.schema.json
format: 2
op: QuantizeLinear
extends: [granularity, quantising]
rule: x / scale, rounded to nearest even, plus the zero point, saturated to the output's dtype.
source: https://onnx.ai/onnx/operators/onnx__QuantizeLinear.html
signatures:
  10: {T1: [float32, int32], T2: [float32], T3: [uint8, int8]}
  13: {T1: [float32, int32], T2: [float32], T3: [uint8, int8]}
  19: {T1: &wide [float32, float16, bfloat16, int32], T2: *wide, T3: [uint8, int8, narrow-19]}
  21: {T1: *wide, T2: *wide, T3: [uint8, int8, uint16, int16, narrow-21]}
  23: {T1: *wide, T2: *wide, T3: [uint8, int8, uint16, int16, narrow-23]}
  24:
    T1: *wide
    T2: &scales [float32, float16, bfloat16, int32, float8_e8m0fnu]
    T3: [uint8, int8, uint16, int16, narrow-23]
  25: {T1: *wide, T2: *scales, T3: [uint8, int8, uint16, int16, narrow-23, int2, uint2]}
  28: {T1: *wide, T2: *scales, T3: [uint8, int8, uint16, int16, narrow-23, int2, uint2, float6_e2m3fn, float6_e3m2fn]}
inputs:
  x: T1
  scale: T2
  zero_point: {type: T3, optional: true}
attributes:
  saturate: {type: bool, default: true, since: 19}
  output_dtype: {type: dtype, of: T3, default: uint8, since: 21}
  precision: {type: dtype, since: 23}
outputs: {y: T3}
requires:
  x and the scale have one dtype in versions 19 and 21: T1 == T2 or not 19 <= version <= 21
meaning:
  # "The type of y_scale determines the precision of the division, unless the precision attribute is specified."
  # A quotient in int32 or float8_e8m0fnu could not be rounded as the prose asks, so those mean float32.
  stated: precision if present(precision) else T2
  working: stated if isfloat(stated) and not isnarrow(stated) else float32
  kept_wide: false
  added_in: float32 if kept_wide else working
  dividend: x if kept_wide or T1 == working else cast(x, working)
  divisor: scale_at if kept_wide or T2 == working else cast(scale_at, working)
  ratio: cast(dividend / divisor, working) if bits(added_in) == 16 else dividend / divisor
  # The bound is that of Div. A division by a power of two is exact, however it is done.
  quotient: >
    within(ratio, where(abs(divisor) == 2**52 * ulp(divisor, float64), 0, 2 if bits(added_in) == 16 else 2.5)
    * ulp(ratio, added_in))
  saturating: absent(saturate) or saturate
corners:
  precision:
    when: bits(working) == 16 or T1 == int32 or T2 == int32
    readings:
      as-stated: {why: The operands and the quotient are rounded to the precision of the division.}
      wider: {why: A kernel that keeps more precision is no less right., set: {kept_wide: true}}
  infinity-to-fnuz:
    until: 23
    when: (T3 == float8_e4m3fnuz or T3 == float8_e5m2fnuz) and saturating and isinf(cast(ratio, added_in))
    readings:
      saturates: {why: The formula saturates.}
      nan: {why: The table of Cast at these opsets gives NaN., set: {limited: nan}}
  vector-by-axis:
    since: 21
    when: rank(x) == 1 and not per_tensor
    may_refuse: true
    readings:
      by-axis: {why: "The prose allows it, but the attribute says that rank 1 is quantised per tensor."}
families:
  granularity:
    choices: &naming
      naming: {default: {}, output-dtype: {output_dtype: T3}}
    main_dtypes: [float32]
    require:
      - version >= 13 or not any(groups > 1)
      - &one_dtype T1 == T2 or not 19 <= version <= 21
      - &dtype_is_known zeros or present(output_dtype) or T3 == uint8
      - &usual_scale T2 == (T1 if T1 != int32 or 19 <= version <= 21 else float32)
      - T1 == float32 or T3 == uint8 or T3 == int8 or T3 == int4
      - &released version < 28 or bits(T3) == 6
    define: &span
      span: 0.3 * minimum(highest(T3) - lowest(T3), 2**15) * (10 if T2 == int32 else 1)
    inputs: &data
      x: {fill: "(value / 8 + place % 13 / 104) * span if T1 == int32 else round(64 * value * span) / 64"}
      # A float's zero point is "usually not used", so a kernel that ignores it fails only some of these.
      zero_point: {pattern: whole if isfloat(T3) else varied, fill: 0 if isfloat(T3) and scales != 2 else value}
  sizes:
    choices:
      <<: *naming
      T1: [float32, float16]
      T3: [uint8, int8, int16, int4, uint4, int2, float8_e4m3fn, float4_e2m1fn]
    require: [x_form == fed or parameters == fed, T1 == T2, *dtype_is_known]
    define: *span
    inputs: *data
  ties:
    why: A tie goes to the even quotient, whatever the zero point, and what is out of range saturates.
    choices:
      <<: *naming
      step: {scale1: 1, scale4: 4, scale-2: -2, scale0.125: 0.125, scale3: 3}
      offset: {default: null, zero0: 0, zero1: 1, zero-lowest: lowest(T3), zero-highest: highest(T3)}
      saturate: [null, true, false]
      parameters: [constant, fed]
    main_dtypes: [float32]
    define:
      zeros: present(offset)
      z: offset if zeros else 0
    require:
      - *usual_scale
      - *dtype_is_known
      - isfloat(T2) or step != 0.125
      - isinteger(T3) or -1 < z < 2
      - T1 == float32 or not isnarrow(T3) or T3 == int4 or T3 == float8_e4m3fn
    inputs:
      x:
        values: &hard
          - steps(-9 * step, 9 * step, 73)
          - steps((lowest(T3) - z - 2) * step, (lowest(T3) - z + 2) * step, 9)
          - steps((highest(T3) - z - 2) * step, (highest(T3) - z + 2) * step, 9)
          - around(0.5 * step, T1)
          - around(-1.5 * step, T1)
          - around(2.5 * step, T1)
          - around(17 * step, T1)
          - around(18 * step, T1)
          - around(1.5 * smallest(T3) * step, T1)
          - around(highest(T3) * 29 / 28 * step, T1)
          - around(highest(T3) * 15 / 14 * step, T1)
          - edges(T1)
        # The ties come again at the end, where a kernel handles what is left over.
        shape: [191]
        fill: (place % 7 - 2.5) * step
      scale: {fill: step, form: parameters}
      zero_point: {fill: z, form: parameters, when: zeros}
  usual-ties:
    why: The usual dtypes have kernels for each granularity, and others where the scale and zero point are constants.
    opsets: [13, 21]
    crossed: [version, T1, T3, layout]
    choices:
      T1: [float32, float16]
      T3: [uint8, int8, int16, int4]
      layout:
        per-tensor: {groups: []}
        per-axis: {groups: [3], axis: 0}
        blocked: {groups: [3, 3], block_size: 25}
      z: [0, 1]
      step: {scale1: 1, scale0.125: 0.125}
      parameters: [constant, fed]
    require: [T1 == T2, z == 1 or parameters == constant]
    inputs:
      x: {values: *hard, shape: [3, 61], fill: (place % 7 - 2.5) * step}
      scale: {shape: groups, fill: step, form: parameters}
      zero_point: {shape: groups, fill: z, form: parameters}
  mixed-dtypes:
    why: From version 23 on, the scale need not have the dtype of x.
    opsets: [23]
    crossed: [T1, T2]
    choices:
      T1: [float32, float16, bfloat16]
      T2: [float32, float16, bfloat16]
      T3: [uint8, int8]
    require: [T1 != T2]
    inputs:
      x: {shape: [67], fill: round(200 * value) / 8}
      scale: {fill: 0.5, form: constant}
      zero_point: {fill: 1, form: constant}
  saturation:
    why: Each float8 type overflows its own way, and each granularity has a loop of its own.
    opsets: [19, 21, 23, 24, 25, 28]
    choices:
      T1: [float32, float16]
      T3: [float8s]
      saturate: [null, true, false]
      layout:
        per-tensor: {}
        per-axis: {groups: [3], axis: 0}
        blocked: {groups: [3, 3], block_size: 25}
    crossed: [T3, saturate]
    strength: 1
    define: {groups: [], step: 0.5, z: 0}
    require: [T1 == T2]
    inputs:
      x: {values: *hard, shape: [3, 61], fill: value * highest(T3)}
      scale: {shape: groups, fill: step, form: constant}
      zero_point: {shape: groups, fill: z, form: constant}
  precision:
    why: The scale may have another dtype than x, and the attribute may ask for a third.
    opsets: [23, 24, 25, 28]
    choices:
      T3: [uint8, int8, int16, float8_e4m3fn]
      precision: {default: null, in-float32: float32, in-float16: float16, in-bfloat16: bfloat16}
      groups: {per-tensor: [], per-axis: [5]}
    crossed: [precision]
    main_dtypes: [float32]
    define: {span: "minimum(highest(T3), 4000)"}
    inputs:
      x: {shape: [3, 5, 37], fill: (value / 8 + place / 296 if T1 == int32 else value) * span}
      scale: {role: scale, shape: groups, form: constant}
      zero_point: {shape: groups, fill: 0 if isfloat(T3) else value, form: constant}
  after-clipping:
    why: Optimisers drop a Relu or a Clip before it, which is right only if saturation does the same.
    opsets: [13, 21]
    choices:
      T1: [float32]
      T2: [float32]
      T3: [uint8, int8, uint16, int16, uint4, int4]
      offset: {zero0: 0, zero3: 3, zero-lowest: lowest(T3)}
      step: {scale0.02: 0.02, scale0.5: 0.5, scale-0.5: -0.5}
    strength: 3
    inputs: &clipped
      x: {values: ["steps(-9, 9, 145)"]}
      scale: {fill: step, form: constant}
      zero_point: {fill: offset, form: constant}
    before: [{op: Clip, with: {min: 0, max: 6}}]
  after-relu:
    why: Optimisers drop a Relu before it, which is right only at the lowest zero point and a positive scale.
    opsets: [13, 21]
    choices:
      T1: [float32]
      T2: [float32]
      T3: [uint8, int8, uint16, int16, uint4, int4]
      offset: {zero0: 0, zero3: 3, zero-lowest: lowest(T3)}
      step: {scale0.5: 0.5, scale-0.5: -0.5}
    strength: 3
    inputs: *clipped
    before: [{op: Relu}]
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [21]
    crossed: [layout, T3]
    choices:
      T1: [float32]
      T2: [float32]
      T3: [uint8, int8, int4]
      layout:
        per-tensor: {shape: [4099], groups: []}
        long-channels: {shape: [2, 3, 259], groups: [3]}
        many-channels: {shape: [5, 259], axis: -1, groups: [259]}
        long-blocks: {shape: [3, 259], axis: 1, block_size: 64, groups: [3, 5]}
        blocked-columns: {shape: [35, 19], axis: 0, block_size: 16, groups: [3, 19]}
      parameters: [constant, fed]
    inputs:
      # Whole numbers over scales of 2 and 4 are often ties, and some saturate.
      x: {shape: shape, fill: round(value * 1.5 * (highest(T3) - lowest(T3)))}
      scale: {shape: groups, fill: "where(value < 0, 2, 4)", form: parameters}
      zero_point: {shape: groups, fill: (lowest(T3) + highest(T3)) // 2 + value % 4, form: parameters}
examples:
  - given: {x: [0.5, 1.5, 2.5, -9, 300], scale: 1, zero_point: 1}
    expect: {y: [1, 3, 3, 0, 255]}
    reject: {y: [2, 2, 4, 248, 45]}
  - {given: {x: [[2, 2], [4, 4]], scale: [1, 2], zero_point: [0, 10], axis: 0}, expect: {y: [[2, 2], [12, 12]]}}
  - {given: {x: [[4, 4, 4]], scale: [[1, 4]], block_size: 2}, expect: {y: [[4, 4, 1]]}, reject: {y: [[1, 1, 4]]}}
  - {types: {T3: int4}, given: {x: [-inf, 6.5, 7.5], scale: 1}, expect: {y: [-8, 6, 7]}}
  - {types: {T3: float8_e4m3fn}, given: {x: [0.6, 1000], scale: 2}, expect: {y: [0.3125, 448]}, reject: {y: [0, nan]}}
  - {types: {T3: float8_e5m2}, given: {x: [1e6], scale: 1, saturate: false}, expect: {y: [inf]}, reject: {y: [57344]}}
