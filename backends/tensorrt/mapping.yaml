# `trt` is the library. `net` adds one layer a call, and is described in layers.py.
format: 1
include: [mapping-*.yaml]
since: {Clip: 6}
ops:
  Clip:
    # As in Paddle's converter, where an absent bound is the limit of float32.
    - when: {T: floats, min: [absent, constant], max: [absent, constant], extension: null}
      scalars: [min, max]
      call: net.clip(x, min, max)
    - when: {min: absent, max: absent}
      call: net.identity(x)
    - when: {max: absent}
      call: net.elementwise(x, min, trt.ElementWiseOperation.MAX)
    - when: {min: absent}
      call: net.elementwise(x, max, trt.ElementWiseOperation.MIN)
    - net.elementwise(net.elementwise(x, min, trt.ElementWiseOperation.MAX), max, trt.ElementWiseOperation.MIN)
  ThresholdedRelu: net.activation(x, trt.ActivationType.THRESHOLDED_RELU, alpha)
  Print:
    - when: {extension: print}
      call: net.debug(net.identity(x), message)
    - net.identity(x)
  Relu: net.activation(x, trt.ActivationType.RELU)
  Identity: net.identity(x)
  Cast: net.cast(x, to)

# One line for each call of the debug listener: the name and the values that TensorRT handed to it.
records:
  data: ' holds \[([^\[\]]*)\]\n'
