format: 1
pattern: qdq-movement
why: A Dequantize and a Quantize with equal parameters, around an op that only moves elements, are both dropped.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/selectors_actions/qdq_selector_action_transformer.cc
  - https://github.com/microsoft/onnxruntime/issues/28448
  - https://github.com/microsoft/onnxruntime/issues/21319
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/low_precision_transformations/src/low_precision.cpp
dtypes: [uint8]
choices:
  move:
    transpose: Transpose <perm = [0, 2, 1, 3]> (real)
    reshape: Reshape(real, shape)
    flatten: Flatten(real)
    squeeze: Squeeze(real)
    unsqueeze: Unsqueeze(real, one)
    gather: Gather <axis = 1> (real, indices)
    slice: Slice(real, one, end, one)
    expand: Expand(real, larger)
    tile: Tile(real, repeats)
    depth-to-space: DepthToSpace <blocksize = 2> (real)
    pad: Pad(real, pads)
    resize: Resize(real, "", scales)
    abs: Abs(real)
    relu: Relu(real)
  mode: [linear, cubic]
shared: [move]
inputs:
  x: [1, 4, 4, 2]
constants:
  x_scale: 0.5
  x_zero: 7
  y_scale: 0.5
  y_zero: 7
  shape: [2, 4, 4]
  one: [1]
  end: [3]
  indices: {type: int64, value: [3, 0, 0, -2]}
  larger: [2, 4, 4, 2]
  repeats: [1, 1, 1, 2]
  pads: [0, 0, 1, 0, 0, 0, 0, 1]
  scales: [1, 1, 1, 2]
graph: |
  real = DequantizeLinear(x, x_scale, x_zero)
  moved = $move
  y = QuantizeLinear(moved, y_scale, y_zero)
variants:
  signed: {dtypes: [int8]}
  sixteen-bits: {dtypes: [uint16], opsets: [21]}
  four-bits: {dtypes: [int4], opsets: [21], constants: {x_zero: 1, y_zero: 1}}
  by-channel:
    why: Equal lists of scales do not cancel if the op moves their axis.
    constants: {x_scale: [0.5, 1.5, 2.5, 3.5], x_zero: [7, 3, 9, 0], y_scale: [0.5, 1.5, 2.5, 3.5], y_zero: [7, 3, 9, 0]}
  to-the-other-sign: {constants: {y_zero: {type: int8, value: 7}}}
  no-zero-points:
    why: Without a zero point the result is a uint8, whatever went in.
    dtypes: [int8]
    graph: |
      real = DequantizeLinear(x, x_scale)
      moved = $move
      y = QuantizeLinear(moved, y_scale)
  interpolating:
    dtypes: [uint8, int8]
    graph: |
      real = DequantizeLinear(x, x_scale, x_zero)
      moved = Resize <mode = "$mode"> (real, "", scales)
      y = QuantizeLinear(moved, y_scale, y_zero)
  extrapolating:
    why: The value outside the image is a real number, and not a quantised one.
    constants: {region: {type: float32, value: [0, 0, 0, -1, 1, 1, 1, 2]}, sizes: [1, 4, 4, 4]}
    graph: |
      real = DequantizeLinear(x, x_scale, x_zero)
      moved = Resize <coordinate_transformation_mode = "tf_crop_and_resize", extrapolation_value = 2.0> (real, region, "", sizes)
      y = QuantizeLinear(moved, y_scale, y_zero)
