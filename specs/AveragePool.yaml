# yaml-language-server: $schema=spec.schema.json
format: 2
op: AveragePool
extends: [pooling, pooled-mean, pools]
rule: The mean of each window. The padding counts among its elements only with count_include_pad.
source: https://onnx.ai/onnx/operators/onnx__AveragePool.html
signatures:
  7: {T: [ieee-floats]}
  10: {T: [ieee-floats]}
  11: {T: [ieee-floats]}
  19: {T: [ieee-floats]}
  22: {T: [floats]}
attributes:
  ceil_mode: {since: 10}
  count_include_pad: {type: int, default: 0}
  dilations: {since: 19}
meaning:
  neutral: 0
  # What a window covers past the padding, under ceil_mode, is neither an element nor a pad.
  counted: >
    window_taps(sizes + begins + padding[axes:], places, kernel_shape, stride, dilation, 0 * ones) >= 0
    if count_include_pad != 0 else inside
  divisor: reshape(maximum(sum(counted), 1), places)
  vacant: broadcast(reshape(not any(counted), places), result_shape)
wrong_node_cases:
  test_averagepool_2d_ceil_last_window_starts_on_pad: Its results are written with four digits.
  test_averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True: >
    It has no pads, and counts as pads what the last window covers past the input. PyTorch, which the prose cites, does not.
families:
  geometry:
    choices:
      count_include_pad: [null, 0, 1]
  usual-windows:
    opsets: [18, 19]
    crossed: [version, count_include_pad]
    choices:
      count_include_pad: [0, 1]
  same-padding: &both
    choices:
      count_include_pad: [0, 1]
  last-window:
    crossed: [version, rank, count_include_pad]
    opsets: [18, 19, newest]
    choices:
      count_include_pad: [0, 1]
  channels: *both
  dynamic: *both
  at-scale: *both
examples:
  - given: {x: [[[3, 6, 9]]], kernel_shape: [3], pads: [1, 1]}
    expect: {y: [[[4.5, 6, 7.5]]]}
    reject: {y: [[[3, 6.0001, 5]]]}
  - given: {x: [[[3, 6, 9, 12]]], kernel_shape: [3], pads: [1, 1], strides: [2], ceil_mode: 1, count_include_pad: 1}
    expect: {y: [[[3, 9, 6]]]}
    reject: {y: [[[4.5, 6, 4]]]}
