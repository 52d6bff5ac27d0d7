scenarios:
  after-neg:
    why: Optimisers remove an op whose constant is 0 or 1, and may test the constant in a narrower type.
    before: [{op: Neg}]
    dtypes: [float32, float64]
    settings: {near0: {b: smallest_normal(T)}, near1: {b: 1 + 16 * epsilon(T)}}
    forms: [constant]
