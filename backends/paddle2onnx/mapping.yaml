format: 1
exports_onnx: true
ops:
  Clip:
    scalars: [min, max]
    call: paddle.clip(x, min=min, max=max)
  ThresholdedRelu: paddle.nn.functional.thresholded_relu(x, threshold=alpha)
  Print: paddle.static.Print(x)
  Relu: paddle.nn.functional.relu(x)
  Identity: paddle.assign(x)
  Cast: paddle.cast(x, to)
  Conv: paddle.nn.functional.conv2d(x, W)
