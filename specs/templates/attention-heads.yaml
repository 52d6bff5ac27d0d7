# There are `batch` sequences of `queries` queries and `keys` new keys, after `past` old ones. A query has `width` elements
# and a value `value_width`. Both come in heads, which have an axis of their own unless they are `packed`.
families:
  attributes:
    why: Heads, layouts, caches, masks and each attribute take paths of their own, and equal sizes hide a wrong axis.
    strength: 3
    choices:
      T1: [float32]
      heads: &heads
        multi-head: {q_heads: 3, kv_heads: 3}
        grouped: {q_heads: 4, kv_heads: 2}
        multi-query: {q_heads: 3, kv_heads: 1}
      layout: &layouts {rank4: {packed: false}, rank3: {packed: true}}
      sizes: &sizes
        more-keys: {queries: 3, keys: 5, width: 4, value_width: 6}
        fewer-keys: {queries: 5, keys: 3, width: 8, value_width: 8}
        square: {queries: 4, keys: 4, width: 4, value_width: 4, batch: 4}
        one-query: {queries: 1, keys: 3, width: 7, value_width: 2}
      cache: &caches {default: {}, past: {past: 3}, first-step: {past: 0}, lengths: {lengths: true}}
      masking: &maskings {default: {}, bool-mask: {masked: true, bools: true}, float-mask: {masked: true}}
      is_causal: [null, 0, 1]
      scale: [null, 1, 0.3]
      softcap: [null, 0, 0.75]
      scores:
        default: {}
        scores: {with_scores: true}
        mode0: {with_scores: true, qk_matmul_output_mode: 0}
        mode1: {with_scores: true, qk_matmul_output_mode: 1}
        mode2: {with_scores: true, qk_matmul_output_mode: 2}
        mode3: {with_scores: true, qk_matmul_output_mode: 3}
    define: &usual
      nothing: null
      batch: 2
      q_heads: 2
      kv_heads: 2
      queries: 3
      keys: 5
      width: 4
      value_width: width
      packed: false
      past: null
      lengths: false
      masked: false
      bools: false
      with_scores: false
      weights: fed
      q_num_heads: q_heads if packed else nothing
      kv_num_heads: kv_heads if packed else nothing
      total: keys + (past if present(past) else 0)
      mask_shape: [queries, total]
      loudness: 2
      key_data: mixed
      value_data: mixed
      # 0 adds ordinary numbers, 1 hides half of the keys, and 2 also hides every third row.
      hiding: 0
      hidden_by: -inf
    require: &usual_dtypes
      - &same_values T2 == T1
      - &named_mask U == (bool if bools else T1)
    inputs: &operands
      Q: {shape: "[batch, queries, q_heads * width] if packed else [batch, q_heads, queries, width]", fill: loudness * value}
      K:
        shape: "[batch, keys, kv_heads * width] if packed else [batch, kv_heads, keys, width]"
        pattern: key_data
        form: weights
      V:
        shape: "[batch, keys, kv_heads * value_width] if packed else [batch, kv_heads, keys, value_width]"
        pattern: value_data
        form: weights
      attn_mask:
        shape: mask_shape
        when: masked
        form: weights
        fill: >
          (value or place == 0) and (hiding != 2 or row % 3 != 1) if bools else value if hiding == 0
          else where(value < 0 and place > 0 or hiding == 2 and row % 3 == 1, hidden_by, 0)
      past_key: {shape: [batch, kv_heads, past, width], when: present(past)}
      past_value: {shape: [batch, kv_heads, past, value_width], pattern: value_data, when: present(past)}
      nonpad_kv_seqlen: {shape: [batch], when: lengths, fill: keys - (1 + 2 * place) % keys}
    outputs: &results {present_key: present(past), present_value: present(past), qk_matmul_output: with_scores}
  other-dtypes:
    why: Each dtype has a kernel of its own.
    choices:
      T1: [float16, bfloat16, float64]
      heads: *heads
      layout: *layouts
      sizes: *sizes
      cache: *caches
      masking: *maskings
      is_causal: [null, 1]
      factors: {default: {}, scaled: {scale: 0.25}, capped: {softcap: 0.75}}
      scores: &some_scores
        default: {}
        mode2: {with_scores: true, qk_matmul_output_mode: 2}
        mode3: {with_scores: true, qk_matmul_output_mode: 3}
    # On other data, the bound in bfloat16 is near a tenth.
    define: &narrow {<<: *usual, loudness: 1, value_data: positive if T1 == bfloat16 else mixed}
    require: *usual_dtypes
    inputs: *operands
    outputs: *results
  masks:
    why: A mask broadcasts along any axis, may hide whole rows, and must still hide a key after a soft cap.
    main_dtypes: [float32]
    choices:
      T1: [float32, float16]
      mask_shape:
        by-key: [total]
        by-row: [1, total]
        by-matrix: [queries, total]
        by-head: [q_heads, queries, total]
        by-batch: [batch, 1, queries, total]
        by-batch-and-key: [batch, 1, 1, total]
        by-head-and-key: [1, q_heads, 1, total]
        by-all: [batch, q_heads, queries, total]
        by-query: [queries, 1]
        short: [queries, total - 1]
      masking:
        bools: {masked: true, bools: true}
        bool-rows: {masked: true, bools: true, hiding: 2}
        added: {masked: true}
        infinite: {masked: true, hiding: 1}
        infinite-rows: {masked: true, hiding: 2}
        lowest: {masked: true, hiding: 1, hidden_by: lowest(T1) / 2}
      heads: {square: {q_heads: 2, kv_heads: 2, queries: 2}, grouped: {q_heads: 4, kv_heads: 2}}
      cache: {default: {}, past: {past: 3}, lengths: {lengths: true}}
      is_causal: [null, 1]
      softcap: [null, 0.75]
      scores: *some_scores
      weights: [fed, constant]
    define: *usual
    require:
      - *same_values
      - *named_mask
      - mask_shape[-1] != total - 1 or version >= 24
      - mask_shape[-1] != 1 or not lengths  # a mask must be as long as the longest sequence
      - T1 == float32 or mask_shape[-1] == total and count(mask_shape) != 3 and version == 24
    inputs: *operands
    outputs: *results
  windows:
    why: Each side of a window is counted from the query's place among all keys, and composes with the other masks.
    opsets: [25]
    choices:
      T1: [float32, float16]
      left_window_size: [null, -1, 0, 1, 9]
      right_window_size: [null, -1, 0, 2]
      is_causal: [null, 1]
      sizes: *sizes
      cache: *caches
      masking: *maskings
      layout: *layouts
      scores: *some_scores
    define: *usual
    require:
      - *same_values
      - *named_mask
      - absent(is_causal) or absent(right_window_size) or right_window_size <= 0  # as the prose asks
    inputs: *operands
    outputs: *results
  lengths:
    why: Each sequence has its own length, from none to the whole cache, and the causal frontier ends at it.
    opsets: [24, 25]
    choices:
      T1: [float32]
      sizes: {one-query: {queries: 1}, few-queries: {queries: 3}, all-queries: {queries: 5}}
      is_causal: [null, 1]
      given: [fed, constant]
      scores: *some_scores
    define: {<<: *usual, batch: 6, lengths: true}
    require: *usual_dtypes
    inputs: {<<: *operands, nonpad_kv_seqlen: {shape: [batch], fill: (keys + 5 * place) % 6, when: lengths, form: given}}
    outputs: *results
  precisions:
    why: The softmax has a dtype of its own, and so may the values.
    crossed: [T1]
    choices:
      softmax_precision: {default: null, in-float32: float32, in-float16: float16, in-bfloat16: bfloat16, in-float64: float64}
    define: {<<: *narrow, value_data: positive, keys: 3, with_scores: T1 != bfloat16, qk_matmul_output_mode: 3}
    require: [*named_mask, T2 == T1 or absent(softmax_precision)]
    inputs: *operands
    outputs: *results
  mask-dtypes:
    why: The signature allows a mask of any dtype.
    crossed: [version]
    choices:
      T1: [float32]
    define: {<<: *usual, masked: true, bools: U == bool}
    require: [*same_values]
    inputs: *operands
    outputs: *results
  values:
    why: Large scores overflow a softmax that does not subtract the greatest, and a scale of 0 is not the default.
    choices:
      T1: [float32, float16]
      data:
        loud: {loudness: 200 if T1 == float32 else 20}
        scale0: {scale: 0}
        negative-scale: {scale: -0.5}
        nan-key: {key_data: with_nan}
        nan-value: {value_data: with_nan}
        infinite-value: {value_data: with_inf}
      is_causal: [null, 1]
      softcap: [null, 30]
    define: *usual
    require: *usual_dtypes
    inputs: *operands
    outputs: *results
  blocks:
    why: Kernels work on blocks of queries and keys, and carry each softmax from block to block.
    opsets: [23, 24]
    main_dtypes: [float32]
    choices:
      T1: [float32, float16]
      sizes:
        prefill: {queries: 67, keys: 67, width: 16}
        wide-heads: {queries: 9, keys: 17, width: 128, value_width: 65}
        long-context: {queries: 5, keys: 1031, width: 8}
        decoding: {queries: 1, keys: 1, past: 259, width: 64}
      heads: {multi-head: {}, grouped: {q_heads: 4}}
      layout: *layouts
      masking: *maskings
      is_causal: [null, 1]
    define: {<<: *usual, batch: 1, value_data: positive if T1 == float16 and total > 99 else mixed}
    require: *usual_dtypes
    inputs: *operands
    outputs: *results
  changing:
    why: A decoder runs one compiled program on a growing cache, and an empty batch gives an empty result.
    choices:
      T1: [float32]
      sizes:
        growing: {queries: 3 if run == 0 else 1, keys: queries, past: 0 if run == 0 else 2 + run, runs: 3}
        dynamic: {batch: 1 + run, keys: 9 - 3 * run, runs: 3}
        empty: {batch: 0}
      layout: *layouts
      is_causal: [null, 1]
    define: *usual
    require: *usual_dtypes
    inputs: *operands
    outputs: *results
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [23, 24]
    strength: 3
    choices:
      T1: [float32]
      sizes:
        prefill: {queries: 67, keys: 67}
        keys259: {keys: 259}
        queries131: {queries: 131}
        past259: {queries: 2, keys: 2, past: 259}
        lengths259: {keys: 259, lengths: true}
        wide-heads: {width: 72, value_width: 67}
        heads18: {q_heads: 18, shared: 3}
      kv_heads: {multi-head: q_heads, grouped: q_heads // shared, multi-query: 1}
      layout: *layouts
      masking: *maskings
      is_causal: [null, 1]
      scale: [null, 0.3]
      softcap: [null, 0.75]
      scores: {default: {}, mode3: {with_scores: true, qk_matmul_output_mode: 3}}
    define: {<<: *usual, q_heads: 4, shared: 2, batch: 1 if queries == 67 else 2}
    require: [*same_values, *named_mask, version == (24 if lengths else 23)]
    inputs: {<<: *operands, nonpad_kv_seqlen: {shape: [batch], when: lengths, fill: 257 - 190 * place}}
    outputs: *results
