format: 1
since: {Erf: 9, Mod: 10, BitShift: 11}
ops:
  Abs: jnp.abs(x)
  Sign: jnp.sign(x)
  Floor: jnp.floor(x)
  Ceil: jnp.ceil(x)
  Round: jnp.round(x)
  Reciprocal: jnp.reciprocal(x)
  Sqrt: jnp.sqrt(x)
  Exp: jnp.exp(x)
  Expm1: jnp.expm1(x)
  Log: jnp.log(x)
  Log1p: jnp.log1p(x)
  Sin: jnp.sin(x)
  Cos: jnp.cos(x)
  Tan: jnp.tan(x)
  Asin: jnp.asin(x)
  Acos: jnp.acos(x)
  Atan: jnp.atan(x)
  Sinh: jnp.sinh(x)
  Cosh: jnp.cosh(x)
  Tanh: jnp.tanh(x)
  Asinh: jnp.asinh(x)
  Acosh: jnp.acosh(x)
  Atanh: jnp.atanh(x)
  IsNaN: jnp.isnan(x)
  Neg: jnp.negative(x)
  Not: jnp.logical_not(x)
  BitwiseNot: jnp.bitwise_not(x)
  Erf:
    - {when: {T: integers}, refuse: JAX computes this only in floats.}
    - jax.lax.erf(x)
  IsInf:
    - {when: {detect_negative: 1, detect_positive: 1}, call: jnp.isinf(x)}
    - {when: {detect_negative: 0, detect_positive: 1}, call: jnp.isposinf(x)}
    - {when: {detect_negative: 1, detect_positive: 0}, call: jnp.isneginf(x)}
    - refuse: JAX has no test that detects neither infinity.
  CastLike: x.astype(like.dtype)
  BitCast: x.view(to)

  Sigmoid: jax.nn.sigmoid(x)
  Softplus: jax.nn.softplus(x)
  Softsign: jax.nn.soft_sign(x)
  Mish: jax.nn.mish(x)
  HardSwish: jax.nn.hard_swish(x)
  LeakyRelu: jax.nn.leaky_relu(x, alpha)
  Elu: jax.nn.elu(x, alpha)
  Celu: jax.nn.celu(x, alpha)
  Gelu: jax.nn.gelu(x, approximate == 'tanh')
  Selu:
    - when: {alpha: 1.67326319217681884765625, gamma: 1.05070102214813232421875, T: [float16, bfloat16, float32]}
      call: jax.nn.selu(x)
    - refuse: JAX's selu has fixed constants, which are finer than float32.
  HardSigmoid:
    - when: {alpha: 0.1666666716337204, beta: 0.5, T: [float16, bfloat16, float32]}
      call: jax.nn.hard_sigmoid(x)
    - refuse: JAX's hard_sigmoid has a slope of exactly 1/6, and an offset of 0.5.
  Swish:
    - {when: {alpha: 1.0}, call: jax.nn.swish(x)}
    - refuse: JAX's swish has no alpha.

  Add: jnp.add(a, b)
  Sub: jnp.subtract(a, b)
  Mul: jnp.multiply(a, b)
  Equal: jnp.equal(a, b)
  Greater: jnp.greater(a, b)
  GreaterOrEqual: jnp.greater_equal(a, b)
  Less: jnp.less(a, b)
  LessOrEqual: jnp.less_equal(a, b)
  And: jnp.logical_and(a, b)
  Or: jnp.logical_or(a, b)
  Xor: jnp.logical_xor(a, b)
  BitwiseAnd: jnp.bitwise_and(a, b)
  BitwiseOr: jnp.bitwise_or(a, b)
  BitwiseXor: jnp.bitwise_xor(a, b)
  Where: jnp.where(condition, a, b)
  Div:
    - {when: {T: integers}, call: "jax.lax.div(*jnp.broadcast_arrays(a, b))"}
    - jnp.divide(a, b)
  Mod:
    - {when: {fmod: 1}, call: "jnp.fmod(a, b)"}
    - {when: {fmod: 0}, call: "jnp.remainder(a, b)"}
  BitShift:
    - {when: {direction: LEFT}, call: "jnp.left_shift(a, b)"}
    - {when: {direction: RIGHT}, call: "jnp.right_shift(a, b)"}
  Pow:
    - {when: {T: floats, T1: integers}, call: &pow "jnp.power(a, b)"}
    - {when: {T: float16, T1: float16}, call: *pow}
    - {when: {T: bfloat16, T1: bfloat16}, call: *pow}
    - {when: {T: float32, T1: float32}, call: *pow}
    - {when: {T: float64, T1: float64}, call: *pow}
    - {when: {T: int32, T1: int32}, call: *pow}
    - {when: {T: int64, T1: int64}, call: *pow}
    - refuse: jnp.power promotes operands of different dtypes.
  Max: {fold: "jnp.maximum(a, b)"}
  Min: {fold: "jnp.minimum(a, b)"}
  Sum: sum(x[1:], x1)
