format: 1
since: {MatMul: 1, Transpose: 1, Gather: 1, Conv: 1, LayerNormalization: 17}
ops:
  MatMul: jnp.matmul(a, b, precision="highest")
  Transpose: jnp.transpose(x, perm)
  Gather: jnp.take(x, indices, axis)
  # JAX's convolution has no bias, so its users add one.
  Conv:
    - when: {W_rank: 4, B: absent, auto_pad: NOTSET, dilations: null, group: 1, pads: null, strides: null}
      ignores: [kernel_shape]
      call: jax.lax.conv(x, W, (1, 1), "VALID", precision="highest")
    - when: {B: absent}
      ignores: [kernel_shape]
      call: >-
        jax.lax.conv_general_dilated(x, W, strides or (1,) * (x.ndim - 2),
        list(zip(pads, pads[x.ndim - 2:])) if pads else {"NOTSET": "VALID", "SAME_UPPER": "SAME"}.get(auto_pad, auto_pad),
        rhs_dilation=dilations, feature_group_count=group, precision="highest")
    - ignores: [kernel_shape]
      call: >-
        jax.lax.conv_general_dilated(x, W, strides or (1,) * (x.ndim - 2),
        list(zip(pads, pads[x.ndim - 2:])) if pads else {"NOTSET": "VALID", "SAME_UPPER": "SAME"}.get(auto_pad, auto_pad),
        rhs_dilation=dilations, feature_group_count=group, precision="highest")
        + B.reshape(B.shape + (1,) * (x.ndim - 2))
  LayerNormalization:
    - when: {T: [float16, bfloat16]}
      refuse: JAX's standardize computes in the dtype of its input, not in a stash type.
    - when: {Mean: absent, InvStdDev: absent, B: absent, stash_type: [float32, bfloat16]}
      call: jax.nn.standardize(x, tuple(range(x.ndim))[axis:], epsilon=epsilon) * Scale
    - when: {Mean: absent, InvStdDev: absent, stash_type: [float32, bfloat16]}
      call: jax.nn.standardize(x, tuple(range(x.ndim))[axis:], epsilon=epsilon) * Scale + B
    - refuse: JAX's standardize does not return the mean and the deviation.
