extends: widened
families:
  widened: &narrow
    opsets: [20]
    define: {along: 0}
  between-casts: *narrow
  after-elementwise:
    why: Compilers compute the op before a reduction inside its loop.
    opsets: [20]
    choices:
      T: [floats]
      first: [Exp, Mul, Neg]
      along: [-1, 0]
    inputs:
      x: {shape: [19, 35]}
    before: [{op: first}]
  then-elementwise:
    why: Compilers apply the op after a reduction before they store its result.
    opsets: [20]
    choices:
      T: [float32, float16]
      next: [Relu, Neg]
    define: {along: -1}
    inputs:
      x: {shape: [19, 35]}
    after: [{op: next}]
