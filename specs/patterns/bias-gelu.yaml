format: 1
pattern: bias-gelu
why: The Add of a bias along the last axis goes into the Gelu after it.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/bias_gelu_fusion.cc
  - https://github.com/microsoft/onnxruntime/pull/23518
opsets: [20]
inputs:
  x: {shape: [4, 4], fill: value / 2}
constants:
  bias: {shape: [4], fill: value / 4}
graph: |
  sum = Add(x, bias)
  y = Gelu(sum)
variants:
  two-vectors: {inputs: {x: {shape: [4], fill: value / 2}}}
  one-column-to-four: {inputs: {x: {shape: [4, 1], fill: value / 2}}}
  empty: {inputs: {x: [0, 4]}}
  spelled-out:
    opsets: [13]
    dtypes: [float32, float16]
    constants: {root_two: 1.4142135623730951, one: 1, half: 0.5}
    graph: |
      sum = Add(x, bias)
      scaled = Div(sum, root_two)
      erf = Erf(scaled)
      gate = Add(erf, one)
      doubled = Mul(sum, gate)
      y = Mul(doubled, half)
