# JAX has no bias in a product, and no scale in `standardize`, so its users apply them afterwards.
format: 1
since: {Gemm: 7, Einsum: 12, BatchNormalization: 7, InstanceNormalization: 6, Attention: 23}
ops:
  Gemm:
    - only_if: alpha != 1 or C != 'absent' and beta != 1
      refuse: JAX's products take no factors.
    - when: {C: absent}
      ignores: [alpha, beta]
      call: jnp.tensordot(A, B, (-2 if transA and A.ndim > 1 else -1, 1 if transB else 0), precision="highest")
    - ignores: [alpha, beta]
      call: jnp.tensordot(A, B, (-2 if transA and A.ndim > 1 else -1, 1 if transB else 0), precision="highest") + C
  Einsum: jnp.einsum(equation, *x, precision="highest")

  BatchNormalization:
    - only_if: output_count > 1 or training_mode != 0
      refuse: JAX keeps no running statistics.
    - only_if: T1 != T or T2 != T
      refuse: JAX promotes operands of different dtypes.
    # The channels go last, so that the parameters broadcast.
    - when: {spatial: [null, 1], x_rank: [2, 3, 4, 5, 6, 7, 8]}
      ignores: [momentum, training_mode]
      call: >-
        jnp.moveaxis(
        jax.nn.standardize(jnp.moveaxis(x, 1, -1), mean=input_mean, variance=input_var, epsilon=epsilon) * scale + B, -1, 1)
    - ignores: [momentum, training_mode, spatial]
      call: jax.nn.standardize(x, mean=input_mean, variance=input_var, epsilon=epsilon) * scale + B
  InstanceNormalization:
    - &narrow
      when: {T: [float16, bfloat16]}
      refuse: &in-its-dtype JAX's standardize computes in the dtype of its input, not in a stash type.
    - >-
      jax.nn.standardize(x, tuple(range(2, x.ndim)), epsilon=epsilon)
      * scale.reshape(-1, *(1,) * (x.ndim - 2)) + B.reshape(-1, *(1,) * (x.ndim - 2))
  GroupNormalization:
    - *narrow
    - &stash {when: {T: float32, stash_type: float64}, refuse: *in-its-dtype}
    - ignores: [stash_type]
      call: >-
        jax.nn.standardize(
        x.reshape(x.shape[0], num_groups, x.shape[1] // num_groups, *x.shape[2:]), tuple(range(2, x.ndim + 1)), epsilon=epsilon
        ).reshape(x.shape) * scale.reshape(-1, *(1,) * (x.ndim - 2)) + bias.reshape(-1, *(1,) * (x.ndim - 2))
  RMSNormalization:
    - *narrow
    - *stash
    - only_if: T != V
      refuse: JAX promotes operands of different dtypes.
    - ignores: [stash_type]
      call: jax.nn.standardize(x, tuple(range(x.ndim))[axis:], mean=jnp.zeros((), T), epsilon=epsilon) * scale

  # JAX has the heads after the sequence.
  Attention:
    - only_if: output_count > 1 or past_key != 'absent'
      refuse: JAX's attention has no cache, and returns no scores.
    - only_if: nonpad_kv_seqlen != 'absent' and (is_causal != 0 or left_window_size >= 0 or right_window_size >= 0)
      refuse: JAX counts a query's place from the first key, whatever the keys' lengths.
    - only_if: softcap != 0
      refuse: JAX's attention has no soft cap.
    - only_if: T1 != T2 or attn_mask != 'absent' and U != bool and U != T1 or V_shape[-1] != K_shape[-1]
      refuse: JAX's attention takes one dtype and one head size, and a mask of bools.
    - only_if: T1 == float64 and absent(softmax_precision) or present(softmax_precision) and softmax_precision == float64
      refuse: JAX computes the softmax in float32.
    - only_if: attn_mask_rank > 0 and attn_mask_shape[-1] != K_shape[-2]
      refuse: JAX does not pad a mask.
    - when: {Q_rank: 4}
      ignores: &unused [q_num_heads, kv_num_heads, qk_matmul_output_mode, softcap, softmax_precision]
      call: >-
        jax.nn.dot_product_attention(Q.swapaxes(1, 2), K.swapaxes(1, 2), V.swapaxes(1, 2),
        **{'mask' if U == 'bool' else 'bias': attn_mask}, scale=scale, is_causal=bool(is_causal),
        key_value_seq_lengths=None if nonpad_kv_seqlen is None else nonpad_kv_seqlen.astype(jnp.int32),
        local_window_size=None if left_window_size < 0 > right_window_size else
        tuple(Q.shape[2] + K.shape[2] if side < 0 else side for side in (left_window_size, right_window_size))).swapaxes(1, 2)
    - ignores: *unused
      call: >-
        jax.lax.collapse(jax.nn.dot_product_attention(
        *(part.reshape(*part.shape[:2], heads, part.shape[2] // heads)
        for part, heads in ((Q, q_num_heads), (K, kv_num_heads), (V, kv_num_heads))),
        **{'mask' if U == 'bool' else 'bias': attn_mask}, scale=scale, is_causal=bool(is_causal),
        key_value_seq_lengths=None if nonpad_kv_seqlen is None else nonpad_kv_seqlen.astype(jnp.int32),
        local_window_size=None if left_window_size < 0 > right_window_size else
        tuple(Q.shape[1] + K.shape[1] if side < 0 else side for side in (left_window_size, right_window_size))), 2)
