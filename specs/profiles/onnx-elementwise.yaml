format: 1
name: onnx-elementwise
version: 2
summary: The elementwise ops of ONNX.
ops: [
  Abs, Acos, Acosh, Add, And, Asin, Asinh, Atan, Atanh, BitCast, BitShift, BitwiseAnd, BitwiseNot, BitwiseOr,
  BitwiseXor, Cast, CastLike, Ceil, Celu, Clip, Cos, Cosh, Div, Elu, Equal, Erf, Exp, Expm1, Floor, GeGLU, Gelu,
  Greater, GreaterOrEqual, HardSigmoid, HardSwish, Identity, IsInf, IsNaN, LeakyRelu, Less, LessOrEqual, Log, Log1p,
  Max, Mean, Min, Mish, Mod, Mul, Neg, Not, Or, PRelu, Pow, Reciprocal, Relu, Round, Selu, Shrink, Sigmoid, Sign, Sin,
  Sinh, Softplus, Softsign, Sqrt, Sub, Sum, SwiGLU, Swish, Tan, Tanh, ThresholdedRelu, Where, Xor,
]
onnx_only: true
