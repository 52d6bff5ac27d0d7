format: 1
pattern: pad-pool-sample
why: A Pad of zeros is folded into the pads of the pool after it.
source: https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/pad_fusion.cc
dtypes: [float32]
opsets: [13, 19]
choices:
  pool:
    max: MaxPool <kernel_shape = [2, 2]>
    average: AveragePool <kernel_shape = [2, 2], count_include_pad = 1>
  sides:
    both: {pads: [0, 0, 1, 1, 0, 0, 1, 1], image: [1, 2, 4, 5]}
    one: {pads: [0, 0, 0, 1, 0, 0, 0, 0], image: [2, 1, 3, 4]}
  after: [Neg, Abs]
shared: [sides]
inputs:
  x: {shape: $image, data: negative}
constants:
  pads: $pads
graph: |
  padded = Pad(x, pads)
  y = $pool (padded)
variants:
  every-key:
    why: It has each key of a variant and of a tensor.
    dtypes: [float16]
    opsets: [11]
    inputs: {x: {shape: [1, 1, 3, 3], data: whole, fill: value + place, dynamic: [0]}}
    constants: {filler: {type: T, value: -2}, weight: {value: [1, 2], shape: [4]}}
    graph: |
      padded = Pad(x, pads, filler)
      pooled = MaxPool <kernel_shape = [1, 1]> (padded)
      wide = Cast <to = $float32> (pooled)
      y = $after(wide)
      z = Neg(weight)
    outputs: [y, z]
    near_misses: false
skip:
  "*.read-in-a-body": The backend has no If.
