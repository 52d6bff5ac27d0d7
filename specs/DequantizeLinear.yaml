# yaml-language-server: $schema=spec.schema.json
format: 2
op: DequantizeLinear
extends: granularity
rule: (x - zero point) * scale.
source: https://onnx.ai/onnx/operators/onnx__DequantizeLinear.html
signatures:
  10: {T1: [uint8, int8, int32], T2: [float32], T3: [float32]}
  13: {T1: [uint8, int8, int32], T2: [float32], T3: [float32]}
  19: {T1: [uint8, int8, int32, narrow-19], T2: &wide [float32, float16, bfloat16], T3: *wide}
  21: {T1: [uint8, int8, uint16, int16, int32, narrow-21], T2: *wide, T3: *wide}
  23: {T1: &at23 [uint8, int8, uint16, int16, int32, narrow-23], T2: *wide, T3: *wide}
  24: {T1: *at23, T2: &scales [float32, float16, bfloat16, float8_e8m0fnu], T3: *wide}
  25: {T1: [uint8, int8, uint16, int16, int32, narrow-23, int2, uint2], T2: *scales, T3: *wide}
  28:
    T1: [uint8, int8, uint16, int16, int32, narrow-23, int2, uint2, float6_e2m3fn, float6_e3m2fn]
    T2: *scales
    T3: *wide
inputs:
  x: T1
  scale: T2
  zero_point: {type: T1, optional: true}
attributes:
  output_dtype: {type: dtype, of: T3, default: T2, since: 23}
outputs: {y: T3}
requires:
  the result has the dtype of the scale before version 23: T2 == T3 or version >= 23
meaning:
  difference: x - zero
  factor: difference
  multiplier: scale_at
  y: factor * multiplier
  # "The output type also determines the precision of the multiplication", so each factor may be rounded to it.
  conversions: where(cast(factor, T3) == factor, 0, 1) + where(cast(multiplier, T3) == multiplier, 0, 1)
corners:
  int32-zero-point:
    when: T1 == int32 and anywhere(zero != 0)
    may_refuse: true
    readings:
      undefined: {why: For int32 the zero point "is supposed to be 0"., undefined: true}
  difference-overflows:
    when: T3 == float16 and abs(difference) > highest(T3)
    readings:
      kept: {why: A kernel that keeps more range is no less right.}
      converted: {why: The multiplication is in the output's dtype., set: {factor: "cast(difference, T3)"}}
  scale-out-of-range:
    when: T2 != T3 and not smallest_normal(T3) <= abs(scale_at) <= highest(T3)
    readings:
      kept: {why: A kernel that keeps more range is no less right.}
      converted: {why: The multiplication is in the output's dtype., set: {multiplier: "cast(scale_at, T3)"}}
  vector-by-axis:
    since: 19
    until: 19
    when: rank(x) == 1 and not per_tensor
    may_refuse: true
    readings:
      by-axis: {why: "The prose allows it, but the attribute says that rank 1 is quantised per tensor."}
accuracy:
  ulps: where(conversions == 0 and cast(y, T3) == y, 0, 1 + conversions)
  # The pair may be computed from the ends of its range R, as place * (high - low) / levels + low. The ends together, their
  # difference, the quotient, the product, the low end again and the sum each err by a float32 roundoff of R.
  paired:
    after: QuantizeLinear
    ulps: 1 + conversions
    floor: 6 * 2**-24 * (2**bits(T1) - 1) * abs(multiplier) if isinteger(T1) else 0
  source: WebNN mul, and one ULP for each factor that the output's dtype does not hold
families:
  granularity:
    choices:
      naming: {default: {}, output-dtype: {output_dtype: T3}}
    require:
      - version >= 13 or not any(groups > 1)
      - T2 == T3
      - version < 28 or bits(T1) == 6
    main_dtypes: [uint8]
    inputs: &data
      x: {pattern: varied}
      zero_point:
        pattern: whole if isfloat(T1) else varied
        # A float's zero point is "usually not used", so a kernel that refuses it fails only some of these.
        fill: 0 if T1 == int32 or isfloat(T1) and scales != 2 else value
  sizes:
    choices:
      T1: [uint8, int8, int16, int4, uint4, int2, float8_e4m3fn, float4_e2m1fn]
      T2: [float32, float16]
    require: [x_form == fed or parameters == fed, T2 == T3]
    inputs: *data
  values:
    why: The difference must not wrap or cancel, and each factor may need more range or precision than the result has.
    choices:
      step: {scale1: 1, scale0.1: 0.1, scale-3: -3, scale0: 0, tiny: 2**-20, huge: 2**15}
      offset: {default: null, zero0: 0, zero1: 1, zero-lowest: lowest(T1), zero-highest: highest(T1)}
    crossed: [T3]
    define: {z: offset if present(offset) else 0}
    require:
      - T2 == T3 or version >= 23
      - T1 != int32 or z == 0
      - isinteger(T1) or -1 < z < 2
      - T2 != float8_e8m0fnu or step > 0
    inputs:
      x: {values: [edges(T1), "around(z, T1)", "steps(-128, 255, 384)"], shape: [391], pattern: varied}
      scale: {fill: step, form: constant}
      zero_point: {fill: z, form: constant, when: present(offset)}
  mixed-dtypes:
    why: The scale may have another dtype than the result, as a block's power of two has.
    opsets: [23, 24, 25, 28]
    choices:
      T1: [int8, uint16, int4, float8_e4m3fn, float4_e2m1fn]
      layout: {per-axis: {groups: [67]}, blocked: {groups: [3, 3], block_size: 32}}
    crossed: [T2, T3]
    require: [T2 != T3]
    inputs:
      x: {shape: [3, 67], pattern: varied}
      scale: {role: scale, shape: groups, form: constant, fill: value / 2**(place % 5)}
examples:
  - {given: {x: [0, 3, 255], scale: 2, zero_point: 128}, expect: {y: [-256, -250, 254]}, reject: {y: [256, 262, 255]}}
  - {given: {x: [[1, 1], [3, 3]], scale: [1, 10], zero_point: [0, 1]}, expect: {y: [[1, 0], [3, 20]]}}
  - {types: {T1: int4}, given: {x: [[-8, 1, 1]], scale: [[1, 4]], block_size: 2}, expect: {y: [[-8, 1, 4]]}}
  - {types: {T1: float8_e5m2}, given: {x: [0.75, inf], scale: 3}, expect: {y: [2.25, inf]}, reject: {y: ["above(2.25, T3)", nan]}}
