format: 1
since: {Gemm: 7, Einsum: 12, InstanceNormalization: 6, LRN: 1, Attention: 23}
ops:
  Gemm:
    - only_if: alpha != 1 or C != 'absent' and beta != 1
      refuse: The matrix multiply layer takes no factors.
    - when: {A_rank: 2}
      ignores: [alpha, beta]
      call: >-
        net.fold([net.add("matrix_multiply", A, trt.MatrixOperation.TRANSPOSE if transA else trt.MatrixOperation.NONE,
        B, trt.MatrixOperation.TRANSPOSE if transB else trt.MatrixOperation.NONE), C], trt.ElementWiseOperation.SUM)
    - when: {transA: 0, transB: 0}
      ignores: [alpha, beta]
      call: net.fold([net.matrix_multiply(A, B), C], trt.ElementWiseOperation.SUM)
  Einsum: net.einsum(x, equation)

  # The layer's scale and bias have the input's rank, and `per_channel` gives them that.
  InstanceNormalization: >-
    net.add("normalization", x, net.per_channel(scale, x), net.per_channel(B, x), (1 << net.rank(x)) - 4, epsilon=epsilon)
  GroupNormalization:
    - when: {stash_type: float32}
      call: >-
        net.add("normalization_v2", x, net.per_channel(scale, x), net.per_channel(bias, x), (1 << net.rank(x)) - 4,
        epsilon=epsilon, num_groups=num_groups)
    - refuse: The normalization layer has no setting for the stash type.
  LRN:
    - only_if: x_rank == 4 and size % 2 == 1 and size <= 15 and abs(alpha) <= 1e20 and 0.01 <= beta <= 1e5 and 1e-5 <= bias <= 1e10
      call: net.add("lrn", x, size, alpha, beta, bias)
    - refuse: The LRN layer takes images, an odd window of at most 15, and a positive beta and bias.

  # The layer does not scale, so its users scale the queries.
  Attention:
    - only_if: output_count > 1 or past_key != 'absent' or nonpad_kv_seqlen != 'absent'
      refuse: The attention layer has no cache, and returns no scores.
    - only_if: softcap != 0 or left_window_size >= 0 or right_window_size >= 0 or present(softmax_precision)
      refuse: The attention layer has no soft cap, no window and no setting for the softmax's precision.
    - only_if: T1 != T2 or attn_mask != 'absent' and U != bool and U != T1
      refuse: The attention layer takes one dtype, and a mask of that or of bools.
    - only_if: attn_mask != 'absent' and is_causal != 0
      refuse: The attention layer is causal or has a mask, and not both.
    - only_if: attn_mask_rank > 0 and attn_mask_shape[-1] != K_shape[-2]
      refuse: The attention layer does not pad a mask.
    - when: {Q_rank: 4}
      only_if: K_shape[-1] != V_shape[-1]
      refuse: The attention layer's keys and values have one shape.
    - when: {Q_rank: 4}
      ignores: [q_num_heads, kv_num_heads, qk_matmul_output_mode, softcap, left_window_size, right_window_size]
      call: >-
        net.add("attention", net.elementwise(Q, net.sizes(Q)[3] ** -0.5 if scale == None else scale, trt.ElementWiseOperation.PROD),
        K, V, trt.AttentionNormalizationOp.SOFTMAX, bool(is_causal),
        mask=None if attn_mask is None else net.with_rank(attn_mask, 4), decomposable=True)
    - refuse: The attention layer needs an axis of heads.
  RotaryEmbedding:
    - when: {x_rank: 4}
      ignores: [num_heads]
      call: >-
        net.add("rotary_embedding", x, cos_cache, sin_cache, bool(interleaved), rotary_embedding_dim, inputs={3: position_ids})
    - refuse: The rotary embedding layer needs an axis of heads.
