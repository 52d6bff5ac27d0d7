families:
  widened:
    why: A backend may compute 16-bit values in a wider type, and a widening Cast shows what it kept.
    opsets: [22]
    choices:
      T: [float16, bfloat16, int16, uint16]
      wider: [float32, float64, int32]
    require: [isfloat(T) == isfloat(wider)]
    other_inputs: &operand
      shape: [5, 67]
      pattern: positive
      fill: value if isfloat(T) else value * (highest(T) // 9) + place
    after: [{op: Cast}]
    outer_type: wider
  between-casts:
    why: Mixed precision wraps an op in casts. The first one must round, however the op is then computed.
    opsets: [22]
    choices:
      T: [float16, bfloat16]
    other_inputs: *operand
    before: [{op: Cast}]
    after: [{op: Cast}]
    outer_type: float32
