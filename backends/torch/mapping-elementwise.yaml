format: 1
since: {Erf: 9, Mod: 10, BitShift: 11}
ops:
  Abs: torch.abs(x)
  Sign: torch.sign(x)
  Floor: torch.floor(x)
  Ceil: torch.ceil(x)
  Round: torch.round(x)
  Reciprocal: torch.reciprocal(x)
  Sqrt: torch.sqrt(x)
  Exp: torch.exp(x)
  Expm1: torch.expm1(x)
  Log: torch.log(x)
  Log1p: torch.log1p(x)
  Sin: torch.sin(x)
  Cos: torch.cos(x)
  Tan: torch.tan(x)
  Asin: torch.asin(x)
  Acos: torch.acos(x)
  Atan: torch.atan(x)
  Sinh: torch.sinh(x)
  Cosh: torch.cosh(x)
  Tanh: torch.tanh(x)
  Asinh: torch.asinh(x)
  Acosh: torch.acosh(x)
  Atanh: torch.atanh(x)
  IsNaN: torch.isnan(x)
  Neg: torch.neg(x)
  Erf:
    - {when: {T: integers}, refuse: torch computes this only in floats.}
    - torch.erf(x)
  Sigmoid: torch.sigmoid(x)
  Not: torch.logical_not(x)
  BitwiseNot: torch.bitwise_not(x)
  IsInf:
    - {when: {detect_negative: 1, detect_positive: 1}, call: torch.isinf(x)}
    - {when: {detect_negative: 0, detect_positive: 1}, call: torch.isposinf(x)}
    - {when: {detect_negative: 1, detect_positive: 0}, call: torch.isneginf(x)}
    - refuse: torch has no test that detects neither infinity.
  CastLike: x.to(like.dtype)
  BitCast: x.view(getattr(torch, to))

  LeakyRelu: torch.nn.functional.leaky_relu(x, alpha)
  Elu: torch.nn.functional.elu(x, alpha)
  Celu: torch.nn.functional.celu(x, alpha)
  Selu: torch.ops.aten.elu(x, alpha, gamma)
  Gelu: torch.nn.functional.gelu(x, approximate=approximate)
  HardSwish: torch.nn.functional.hardswish(x)
  Mish: torch.nn.functional.mish(x)
  Softplus: torch.nn.functional.softplus(x)
  Softsign: torch.nn.functional.softsign(x)
  HardSigmoid:
    - when: {alpha: 0.1666666716337204, beta: 0.5, T: [float16, bfloat16, float32]}
      call: torch.nn.functional.hardsigmoid(x)
    - refuse: torch's hardsigmoid has a slope of exactly 1/6, and an offset of 0.5.
  Swish:
    - {when: {alpha: 1.0}, call: torch.nn.functional.silu(x)}
    - refuse: torch's silu has no alpha.
  Shrink:
    - {when: {bias: 0.0, T: floats}, call: "torch.nn.functional.hardshrink(x, lambd)"}
    - refuse: torch's hardshrink takes floats, and has no bias.

  Add: torch.add(a, b)
  Sub: torch.sub(a, b)
  Mul: torch.mul(a, b)
  Equal: torch.eq(a, b)
  Greater: torch.gt(a, b)
  GreaterOrEqual: torch.ge(a, b)
  Less: torch.lt(a, b)
  LessOrEqual: torch.le(a, b)
  And: torch.logical_and(a, b)
  Or: torch.logical_or(a, b)
  Xor: torch.logical_xor(a, b)
  BitwiseAnd: torch.bitwise_and(a, b)
  BitwiseOr: torch.bitwise_or(a, b)
  BitwiseXor: torch.bitwise_xor(a, b)
  Where: torch.where(condition, a, b)
  Div:
    - {when: {T: integers}, call: "torch.div(a, b, rounding_mode='trunc')"}
    - torch.div(a, b)
  Mod:
    - {when: {fmod: 1}, call: "torch.fmod(a, b)"}
    - {when: {fmod: 0}, call: "torch.remainder(a, b)"}
  BitShift:
    - {when: {direction: LEFT}, call: "torch.bitwise_left_shift(a, b)"}
    - {when: {direction: RIGHT}, call: "torch.bitwise_right_shift(a, b)"}
  Pow:
    - {when: {T: floats, T1: integers}, call: &pow "torch.pow(a, b)"}
    - {when: {T: float16, T1: float16}, call: *pow}
    - {when: {T: bfloat16, T1: bfloat16}, call: *pow}
    - {when: {T: float32, T1: float32}, call: *pow}
    - {when: {T: float64, T1: float64}, call: *pow}
    - {when: {T: int32, T1: int32}, call: *pow}
    - {when: {T: int64, T1: int64}, call: *pow}
    - refuse: torch.pow promotes operands of different dtypes.
  Max: {fold: "torch.maximum(a, b)"}
  Min: {fold: "torch.minimum(a, b)"}
  Sum: sum(x[1:], x1)
