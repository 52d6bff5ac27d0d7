format: 1
pattern: clip-quantize
why: A Relu or a Clip before a Quantize is dropped, if the Quantize saturates at the same bounds.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/relu_quantizelinear.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/clip_quantizelinear.cc
  - https://github.com/microsoft/onnxruntime/pull/20187
  - https://github.com/openvinotoolkit/openvino/blob/master/src/plugins/intel_cpu/src/graph_optimizer.cpp
dtypes: [uint8]
choices:
  clip:
    relu: Relu(real)
    clip: Clip(real, low, high)
  origin:
    float: real = Neg(x)
    dequantised: real = DequantizeLinear(q, x_scale, x_zero)
  zero: {zero: 0, three: 3, lowest-of-int4: -8, lowest-of-int8: -128, lowest-of-int16: -32768}
shared: [origin]
inputs:
  x: {type: float32, shape: [4, 8], fill: 3 * value}
  q: {type: uint8, shape: [4, 8]}
constants:
  low: {type: float32, value: 0}
  high: {type: float32, value: 7.96875}
  scale: {type: float32, value: 0.03125}
  x_scale: 0.75
  x_zero: {type: uint8, value: 4}
  zero: 0
graph: |
  $origin
  clipped = $clip
  y = QuantizeLinear(clipped, scale, zero)
variants:
  other-dtypes: {dtypes: [int8, uint16, int16, uint4, int4], opsets: [21], constants: {zero: $zero}}
  eight-bit-floats: {dtypes: [float8_e4m3fn], opsets: [19]}
  by-row: {constants: {scale: {shape: [8], value: [0.03125, 0.5]}, zero: {shape: [8], value: [0, 8]}}}
  tiny-steps:
    why: The bounds differ from those of the dtype by less than float32's epsilon, and by many steps.
    inputs: {x: {type: float32, shape: [4, 8], fill: value / 2**26}}
    constants: {x_scale: 3.725290298461914e-9, scale: 2.3283064365386963e-10, high: {type: float32, value: 1.4901161193847656e-8}}
  in-float16:
    opsets: [19]
    inputs: {x: {type: float16, shape: [4, 8], fill: 3 * value}}
    constants:
      low: {type: float16, value: 0}
      high: {type: float16, value: 6}
      scale: {type: float16, value: 0.03125}
      x_scale: {type: float16, value: 0.75}
  clipping-the-scale:
    why: The Clip feeds the Quantize, but not as its data.
    inputs: {step: {type: float32, value: -0.5}}
    graph: |
      clipped = Clip(step, scale, high)
      y = QuantizeLinear(x, clipped, zero)
