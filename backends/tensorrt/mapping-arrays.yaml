format: 1
since: {MatMul: 1, Transpose: 1, Gather: 1, Conv: 1, LayerNormalization: 17}
ops:
  MatMul: net.matrix_multiply(a, b)
  Conv:
    - ignores: [kernel_shape]
      call: net.convolution(x, W, B, strides, dilations, pads, auto_pad, group)
  Transpose: net.transpose(x, perm)
  Gather: net.gather(x, indices, axis)
  LayerNormalization:
    - when: {Mean: absent, InvStdDev: absent, stash_type: float32}
      call: net.normalization(x, Scale, B, axis, epsilon)
    - refuse: The normalization layer gives only y, and has no setting for the stash type.
