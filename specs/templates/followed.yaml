# An elementwise op, and then another that optimisers fuse with it.
extends: widened
families:
  then-activation:
    why: An activation is fused with the op before it, whose result is then never stored.
    opsets: [22]
    choices:
      T: [floats]
      next: [Relu, Exp, Sigmoid, Neg]
    other_inputs: {shape: [3, 67]}
    after: [{op: next}]
  then-arithmetic:
    why: Two arithmetic ops become one, such as a fused multiply-add.
    opsets: [22]
    choices:
      T: [floats]
      next: [Add, Mul, Sub]
      operand_shape: {same: [3, 67], row: [67], scalar: []}
      other: {fed: fed, constant: constant}
    other_inputs: {shape: [3, 67], fill: 2 * value}
    after: [{op: next, inputs: {b: {shape: operand_shape, form: other}}}]
