format: 1
pattern: qdq-transpose
why: A Transpose is pushed through a Quantize or a Dequantize to cancel another, and the axis of the scales must move with it.
source:
  - https://github.com/microsoft/onnxruntime/pull/21793
  - https://github.com/microsoft/onnxruntime/pull/21821
  - https://github.com/microsoft/onnxruntime/pull/18444
  - https://github.com/microsoft/onnxruntime/pull/29192
  - https://github.com/microsoft/onnxruntime/issues/12151
dtypes: [uint8]
choices:
  axis: [0, 1, 2, -1, -3]
inputs:
  x: {type: float32, shape: [3, 3, 3]}
constants:
  scale: [0.75, 0.25, 1.25]
  zero: [7, 20, 9]
graph: |
  turned = Transpose <perm = [1, 2, 0]> (x)
  q = QuantizeLinear <axis = 1> (turned, scale, zero)
  real = DequantizeLinear <axis = 1> (q, scale, zero)
  y = Transpose <perm = [2, 0, 1]> (real)
variants:
  per-tensor: {constants: {scale: 0.75, zero: 7}}
  each-axis:
    inputs: {x: [3, 3, 3]}
    graph: |
      turned = Transpose <perm = [1, 2, 0]> (x)
      real = DequantizeLinear <axis = $axis> (turned, scale, zero)
      y = Transpose <perm = [2, 0, 1]> (real)
  each-axis-before-the-transpose:
    inputs: {x: [3, 3, 3]}
    graph: |
      real = DequantizeLinear <axis = $axis> (x, scale, zero)
      turned = Transpose <perm = [1, 2, 0]> (real)
      y = Relu(turned)
  by-blocks:
    opsets: [21]
    inputs: {x: [4, 4]}
    constants: {scale: [[0.5, 1], [2, 0.25], [4, 1], [0.25, 8]]}
    graph: |
      turned = Transpose(x)
      real = DequantizeLinear <axis = 1, block_size = 2> (turned, scale)
      y = Transpose(real)
  past-a-quantised-constant:
    why: The constant is given more axes and transposed, behind its Dequantize.
    constants: {w: {shape: [3]}}
    graph: |
      turned = Transpose <perm = [1, 2, 0]> (x)
      real = DequantizeLinear <axis = 0> (w, scale, zero)
      product = Mul(turned, real)
      y = Transpose <perm = [2, 0, 1]> (product)
  past-an-int8-with-no-zero-point:
    dtypes: [int8]
    opsets: [13, 21]
    inputs: {w: [3, 3]}
    constants: {scale: 0.75}
    graph: |
      turned = Transpose <perm = [1, 2, 0]> (x)
      real = DequantizeLinear(w, scale)
      product = Mul(turned, real)
      y = Transpose <perm = [2, 0, 1]> (product)
