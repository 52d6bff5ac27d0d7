format: 1
ops:
  Abs: net.unary(x, trt.UnaryOperation.ABS)
  Neg: net.unary(x, trt.UnaryOperation.NEG)
  Sign: net.unary(x, trt.UnaryOperation.SIGN)
  Floor: net.unary(x, trt.UnaryOperation.FLOOR)
  Ceil: net.unary(x, trt.UnaryOperation.CEIL)
  Round: net.unary(x, trt.UnaryOperation.ROUND)
  Sqrt: net.unary(x, trt.UnaryOperation.SQRT)
  Exp: net.unary(x, trt.UnaryOperation.EXP)
  Log: net.unary(x, trt.UnaryOperation.LOG)
  Sin: net.unary(x, trt.UnaryOperation.SIN)
  Cos: net.unary(x, trt.UnaryOperation.COS)
  Tan: net.unary(x, trt.UnaryOperation.TAN)
  Asin: net.unary(x, trt.UnaryOperation.ASIN)
  Acos: net.unary(x, trt.UnaryOperation.ACOS)
  Atan: net.unary(x, trt.UnaryOperation.ATAN)
  Sinh: net.unary(x, trt.UnaryOperation.SINH)
  Cosh: net.unary(x, trt.UnaryOperation.COSH)
  Asinh: net.unary(x, trt.UnaryOperation.ASINH)
  Acosh: net.unary(x, trt.UnaryOperation.ACOSH)
  Atanh: net.unary(x, trt.UnaryOperation.ATANH)
  Erf: net.unary(x, trt.UnaryOperation.ERF)
  Not: net.unary(x, trt.UnaryOperation.NOT)
  IsNaN: net.unary(x, trt.UnaryOperation.ISNAN)
  Reciprocal: net.unary(x, trt.UnaryOperation.RECIP)
  IsInf:
    - {when: {detect_negative: 1, detect_positive: 1}, call: "net.unary(x, trt.UnaryOperation.ISINF)"}
    - refuse: The ISINF operation detects both infinities.
  CastLike: net.cast(x, T2)

  Sigmoid: net.activation(x, trt.ActivationType.SIGMOID)
  Tanh: net.activation(x, trt.ActivationType.TANH)
  Softsign: net.activation(x, trt.ActivationType.SOFTSIGN)
  Softplus: net.activation(x, trt.ActivationType.SOFTPLUS, 1.0, 1.0)
  LeakyRelu: net.activation(x, trt.ActivationType.LEAKY_RELU, alpha)
  Elu: net.activation(x, trt.ActivationType.ELU, alpha)
  Selu: net.activation(x, trt.ActivationType.SELU, alpha, gamma)
  HardSigmoid: net.activation(x, trt.ActivationType.HARD_SIGMOID, alpha, beta)
  Gelu:
    - {when: {approximate: tanh}, call: "net.activation(x, trt.ActivationType.GELU_TANH)"}
    - {when: {approximate: none}, call: "net.activation(x, trt.ActivationType.GELU_ERF)"}
  PRelu: net.parametric_relu(a, b)

  Add: net.elementwise(a, b, trt.ElementWiseOperation.SUM)
  Sub: net.elementwise(a, b, trt.ElementWiseOperation.SUB)
  Mul: net.elementwise(a, b, trt.ElementWiseOperation.PROD)
  Div: net.elementwise(a, b, trt.ElementWiseOperation.DIV)
  Equal: net.elementwise(a, b, trt.ElementWiseOperation.EQUAL)
  Greater: net.elementwise(a, b, trt.ElementWiseOperation.GREATER)
  Less: net.elementwise(a, b, trt.ElementWiseOperation.LESS)
  And: net.elementwise(a, b, trt.ElementWiseOperation.AND)
  Or: net.elementwise(a, b, trt.ElementWiseOperation.OR)
  Xor: net.elementwise(a, b, trt.ElementWiseOperation.XOR)
  Pow:
    - {when: {T: float32, T1: float32}, call: &pow "net.elementwise(a, b, trt.ElementWiseOperation.POW)"}
    - {when: {T: float16, T1: float16}, call: *pow}
    - {when: {T: bfloat16, T1: bfloat16}, call: *pow}
    - refuse: The POW operation takes two floats of one dtype.
  Max: net.fold(x, trt.ElementWiseOperation.MAX)
  Min: net.fold(x, trt.ElementWiseOperation.MIN)
  Sum: net.fold(x, trt.ElementWiseOperation.SUM)
  Where: net.select(condition, a, b)
