format: 1
pattern: qdq-ordering
why: Pairs are dropped around an op that only compares elements. A negative scale turns their order round.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selector_action_transformer.cc
  - https://github.com/microsoft/onnxruntime/issues/21176
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/low_precision_transformations/src/low_precision.cpp
dtypes: [uint8]
choices:
  select:
    max-pool: MaxPool <kernel_shape = [2, 2]>
    reduce-max: ReduceMax <axes = [2]>
    reduce-min: ReduceMin <axes = [2]>
  scale: {positive: 0.5, negative: -0.5}
  arg: [ArgMax, ArgMin]
shared: [select, scale]
inputs:
  x: [1, 2, 3, 4]
constants:
  x_scale: $scale
  x_zero: 7
  y_scale: $scale
  y_zero: 7
  k: [2]
graph: |
  real = DequantizeLinear(x, x_scale, x_zero)
  chosen = $select (real)
  y = QuantizeLinear(chosen, y_scale, y_zero)
variants:
  signed: {dtypes: [int8]}
  sixteen-bits: {dtypes: [uint16], opsets: [21]}
  index:
    dtypes: [uint8, int8]
    graph: |
      real = DequantizeLinear(x, x_scale, x_zero)
      y = $arg <axis = 3> (real)
  index-across-scales:
    constants: {x_scale: [0.25, 4], x_zero: [0, 8]}
    graph: |
      real = DequantizeLinear(x, x_scale, x_zero)
      y = $arg <axis = 1> (real)
  top-k:
    inputs: {x: {shape: [2, 4], fill: (5 * place) % 11}}
    graph: |
      real = DequantizeLinear(x, x_scale, x_zero)
      chosen, indices = TopK(real, k)
      y = QuantizeLinear(chosen, y_scale, y_zero)
