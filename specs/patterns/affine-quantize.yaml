format: 1
pattern: affine-quantize
why: A scale or a shift before a pair of Quantize and Dequantize, or a scale after it, goes into the pair's bounds.
source:
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
  - https://github.com/openvinotoolkit/openvino/blob/master/src/plugins/intel_cpu/src/graph_optimizer.cpp
dtypes: [uint8]
choices:
  op: [Mul, Add]
shared: [op]
inputs:
  x: {type: float32, shape: [1, 3, 3, 3]}
constants:
  k: {type: float32, value: [[[2]], [[3]], [[1]]]}
  scale: 0.75
  zero: 6
graph: |
  changed = $op (x, k)
  q = QuantizeLinear(changed, scale, zero)
  y = DequantizeLinear(q, scale, zero)
variants:
  mixed-signs: {constants: {k: {type: float32, value: [[[2]], [[-3]], [[0]]]}}}
  after-the-pair:
    constants: {k: {type: float32, value: [[[2]], [[-3]], [[0]]]}}
    graph: |
      q = QuantizeLinear(x, scale, zero)
      real = DequantizeLinear(q, scale, zero)
      y = $op (real, k)
