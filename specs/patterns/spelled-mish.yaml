format: 1
pattern: spelled-mish
why: The Log of one plus an Exp becomes a Softplus, and a value times the Tanh of that becomes a Mish.
source: https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
inputs:
  x: [4, 4]
constants:
  one: 1
graph: |
  exp = Exp(x)
  sum = Add(exp, one)
  softplus = Log(sum)
  gate = Tanh(softplus)
  y = Mul(x, gate)
variants:
  from-softplus:
    graph: |
      softplus = Softplus(x)
      gate = Tanh(softplus)
      y = Mul(gate, x)
