families:
  widened:
    why: A backend that computes 16-bit values in float32 must still round the one that a Cast reads.
    opsets: [22]
    choices:
      T: [float16, bfloat16]
      wider: [float32, float64]
    other_inputs: {shape: [5, 67], pattern: positive}
    after: [{op: Cast}]
    outer_type: wider
