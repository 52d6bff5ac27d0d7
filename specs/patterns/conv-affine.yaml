format: 1
pattern: conv-affine
why: A constant for each channel, added to a Conv or multiplied with it, goes into its bias or its weights.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/conv_add_fusion.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/conv_mul_fusion.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/plugins/intel_cpu/src/graph_optimizer.cpp
  - https://docs.nvidia.com/deeplearning/tensorrt/latest/performance/fusion-catalog.html
choices:
  op: [Add, Mul]
  operands: {biased: "x, w, b", unbiased: "x, w"}
  inverse: [Sub, Div]
shared: [operands]
# The result is [1, 3, 3, 3], so a constant along the wrong axis still fits.
inputs:
  x: [1, 2, 4, 4]
constants:
  w: {shape: [3, 2, 2, 2]}
  b: {shape: [3]}
  k: {shape: [3, 1, 1]}
  k2: {shape: [1, 3, 1, 1]}
graph: |
  c = Conv($operands)
  y = $op (c, k)
variants:
  scalar: {constants: {k: -1.5}}
  infinite:
    why: Infinite weights make NaN of terms that differ in sign, although their sum times infinity is infinite.
    constants: {k: inf}
  with-batch-axis: {constants: {k: {shape: [1, 3, 1, 1]}}}
  along-the-width: {constants: {k: {shape: [3]}}}
  along-the-batch: {inputs: {x: [3, 2, 4, 4]}, constants: {k: {shape: [3, 1, 1, 1]}}}
  one-channel-to-three: {constants: {w: {shape: [1, 2, 2, 2]}, b: {shape: [1]}}}
  one-dimension: {inputs: {x: [1, 2, 4]}, constants: {w: {shape: [3, 2, 2]}, k: {shape: [3, 1]}}}
  three-dimensions: {inputs: {x: [1, 2, 2, 3, 3]}, constants: {w: {shape: [3, 2, 1, 2, 2]}, k: {shape: [3, 1, 1, 1]}}}
  grouped:
    inputs: {x: [1, 6, 4, 4]}
    graph: |
      c = Conv <group = 3> ($operands)
      y = $op (c, k)
  inverse:
    graph: |
      c = Conv($operands)
      y = $inverse (c, k)
  inverse-from-the-left:
    graph: |
      c = Conv($operands)
      y = $inverse (k, c)
  bias-then-scale:
    graph: |
      c = Conv($operands)
      shifted = Add(c, k)
      y = Mul(shifted, k2)
  shared-weights:
    why: Weights that two Convs read must not be changed in place.
    inputs: {x2: [1, 2, 4, 4]}
    graph: |
      c = Conv($operands)
      y = $op (c, k)
      c2 = Conv(x2, w, b)
      y2 = $op (c2, k2)
  shared-constant:
    why: A constant that becomes a bias must keep its shape for its other reader.
    graph: |
      c = Conv($operands)
      y = $op (c, k)
      y2 = Sub(y, k)
