format: 1
pattern: qlinear-conv-layout
why: A QLinearConv is run with its channels last, and the quantised ops after it are moved into that layout.
source: https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/nhwc_transformer.cc
dtypes: [uint8]
choices:
  next:
    max-pool: MaxPool <kernel_shape = [2, 2]> (c)
    pad: Pad(c, pads)
    resize: Resize(c, "", scales)
    concat: Concat <axis = 1> (c, c)
    dequantize: DequantizeLinear <axis = 1> (c, by_channel)
  pool:
    window: AveragePool <kernel_shape = [2, 2], pads = [1, 0, 0, 1]>
    global: GlobalAveragePool
shared: [next]
inputs:
  x: [1, 2, 4, 4]
constants:
  x_scale: 0.5
  x_zero: 7
  w: {type: int8, shape: [3, 2, 2, 2]}
  w_scale: 0.25
  w_zero: {type: int8, value: 0}
  y_scale: 0.875
  y_zero: 60
  pads: [0, 0, 1, 0, 0, 1, 0, 2]
  scales: [1, 1, 2, 1]
  by_channel: [0.5, 2, 0.25]
graph: |
  c = QLinearConv(x, x_scale, x_zero, w, w_scale, w_zero, y_scale, y_zero)
  y = $next
variants:
  signed: {dtypes: [int8]}
  average:
    constants: {mean_scale: 0.41}
    graph: |
      c = QLinearConv(x, x_scale, x_zero, w, w_scale, w_zero, y_scale, y_zero)
      real = DequantizeLinear(c, y_scale, y_zero)
      mean = $pool (real)
      y = QuantizeLinear(mean, mean_scale, y_zero)
