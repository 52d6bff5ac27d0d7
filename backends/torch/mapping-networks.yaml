format: 1
since:
  {Gemm: 7, Einsum: 12, BatchNormalization: 7, InstanceNormalization: 6, LRN: 1, LpNormalization: 1, Attention: 23,
   NegativeLogLikelihoodLoss: 12, SoftmaxCrossEntropyLoss: 12}
ops:
  Gemm:
    - only_if: A_rank != 2
      refuse: torch.addmm multiplies matrices.
    - when: {T: integers}
      only_if: alpha != floor(alpha) or beta != floor(beta)
      refuse: torch.addmm scales integers by integers.
    - when: {C: absent, alpha: 1.0}
      ignores: [beta]
      call: torch.mm(A.T if transA else A, B.T if transB else B)
    - when: {C: absent}
      ignores: [beta]
      call: torch.addmm(A.new_empty(()), A.T if transA else A, B.T if transB else B, beta=0, alpha=alpha)
    - torch.addmm(C, A.T if transA else A, B.T if transB else B, beta=beta, alpha=alpha)
  Einsum: torch.einsum(equation, x)

  BatchNormalization:
    - only_if: output_count > 1
      refuse: torch updates its running statistics in place, and with the variance of a sample.
    - when: {spatial: 0}
      refuse: torch has one mean for each channel.
    - when: {x_rank: 1}
      refuse: torch needs an axis of channels.
    - only_if: T1 != T2 or T1 != T and (T1 != float32 or bits(T) > 16)
      refuse: torch's parameters have the dtype of the input, or are all float32 for an input of 16 bits.
    - when: {training_mode: 0}
      ignores: [momentum, spatial]
      call: torch.batch_norm(x, scale, B, input_mean, input_var, False, 0.0, epsilon, torch.backends.cudnn.enabled)
    - ignores: [momentum, training_mode, input_mean, input_var]
      call: torch.batch_norm(x, scale, B, None, None, True, 0.0, epsilon, torch.backends.cudnn.enabled)
  InstanceNormalization:
    - only_if: not anywhere(x_shape[2:] != 1)
      refuse: torch needs more than one element in a channel.
    - torch.nn.functional.instance_norm(x, weight=scale, bias=B, eps=epsilon)
  GroupNormalization:
    - &stash
      when: {stash_type: float64, T: [float16, bfloat16, float32]}
      refuse: torch computes the statistics in float32, unless its input is float64.
    - ignores: [stash_type]
      call: torch.group_norm(x, num_groups, scale, bias, epsilon)
  RMSNormalization:
    - *stash
    - only_if: T != V
      refuse: torch's result has the dtype of the input, and not that of the weight.
    - only_if: scale_rank > x_rank - axis % x_rank
      refuse: torch's weight is the same for every slice.
    - ignores: [stash_type]
      call: torch.nn.functional.rms_norm(x, x.shape[axis:], scale.expand(x.shape[axis:]), epsilon)
  LRN:
    - only_if: size % 2 == 0
      refuse: torch puts the longer half of an even window before the channel, and ONNX after it.
    - when: {x_rank: 2}
      refuse: torch needs an axis after the channels.
    - torch.nn.functional.local_response_norm(x, size, alpha, beta, bias)
  # The least positive number, as the floor of the norm, changes only a slice of zeros.
  LpNormalization: torch.nn.functional.normalize(x, p, axis, torch.finfo(x.dtype).tiny * torch.finfo(x.dtype).eps)

  Attention:
    - only_if: nonpad_kv_seqlen != 'absent' or left_window_size >= 0 or right_window_size >= 0
      refuse: torch's attention takes no lengths of the keys, and no window.
    - only_if: T1 != T2 or attn_mask != 'absent' and U != bool and U != T1
      refuse: torch's attention takes one dtype, and a mask of that or of bools.
    - when: {softmax_precision: float64, T1: [float16, bfloat16, float32]}
      refuse: torch computes the softmax in float32, unless its input is float64.
    - only_if: attn_mask != 'absent' and is_causal != 0
      refuse: torch's attention is causal or has a mask, and not both.
    - only_if: attn_mask_rank > 0 and attn_mask_shape[-1] != K_shape[-2] + (past_key_shape[2] if past_key_rank > 0 else 0)
      refuse: torch does not pad a mask.
    # What scaled_dot_product_attention lacks goes to the op that torch has for ONNX's sake.
    - only_if: output_count > 1 or past_key != 'absent' or softcap != 0
      ignores: [left_window_size, right_window_size]
      returns: [y, present_key, present_value, qk_matmul_output]
      call: >-
        torch.onnx.ops.attention(Q, K, V, attn_mask, past_key, past_value, is_causal=bool(is_causal),
        kv_num_heads=kv_num_heads or 0, q_num_heads=q_num_heads or 0, qk_matmul_output_mode=qk_matmul_output_mode, scale=scale,
        softcap=softcap, softmax_precision={'float32': 1, 'float16': 10, 'float64': 11, 'bfloat16': 16}.get(softmax_precision))
    - when: {Q_rank: 4}
      ignores: &unused [q_num_heads, kv_num_heads, qk_matmul_output_mode, softcap, softmax_precision, left_window_size, right_window_size]
      call: >-
        torch.nn.functional.scaled_dot_product_attention(
        Q, K, V, attn_mask, is_causal=bool(is_causal), scale=scale, enable_gqa=Q.shape[1] != K.shape[1])
    - ignores: *unused
      call: >-
        torch.nn.functional.scaled_dot_product_attention(
        Q.unflatten(2, (q_num_heads, -1)).transpose(1, 2), K.unflatten(2, (kv_num_heads, -1)).transpose(1, 2),
        V.unflatten(2, (kv_num_heads, -1)).transpose(1, 2),
        attn_mask, is_causal=bool(is_causal), scale=scale, enable_gqa=q_num_heads != kv_num_heads
        ).transpose(1, 2).flatten(2)
  RotaryEmbedding: >-
    torch.onnx.ops.rotary_embedding(x, cos_cache, sin_cache, position_ids,
    interleaved=bool(interleaved), num_heads=num_heads or 0, rotary_embedding_dim=rotary_embedding_dim)

  NegativeLogLikelihoodLoss:
    - when: {ignore_index: null}
      call: torch.nn.functional.nll_loss(x, target.long(), weight, reduction=reduction)
    - torch.nn.functional.nll_loss(x, target.long(), weight, ignore_index=ignore_index, reduction=reduction)
  SoftmaxCrossEntropyLoss:
    - when: {log_prob: wanted}
      refuse: torch's cross_entropy returns only the loss.
    - when: {ignore_index: null}
      call: torch.nn.functional.cross_entropy(x, target.long(), weight, reduction=reduction)
    - torch.nn.functional.cross_entropy(x, target.long(), weight, ignore_index=ignore_index, reduction=reduction)
