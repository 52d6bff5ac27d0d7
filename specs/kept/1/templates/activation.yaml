# Optimisers fuse these into the op before them.
scenarios:
  after-conv:
    why: Optimisers fuse an activation into the convolution before it.
    before: [{op: Conv, with: {W: 2}}]
    dtypes: [float32, float16]
    shapes: [[1, 1, 7, 19]]
    values: {x: ["steps(-4, 4, 65)"]}
