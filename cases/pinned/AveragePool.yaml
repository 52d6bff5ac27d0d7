format: 1
cases:
  same-padding-counted:
    seen: ONNX Runtime 1.21.1 to 1.23.2 leaves the padding at the end out of the count, and gives 7.5 for the last window.
    version: 19
    types: {T: float32}
    given: {x: [[[[3], [6], [9]]]], kernel_shape: [3, 1], auto_pad: "'SAME_UPPER'", count_include_pad: 1}
    expect: {y: [[[[3], [6], [5]]]]}
