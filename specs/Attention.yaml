# yaml-language-server: $schema=spec.schema.json
format: 2
op: Attention
extends: attention-heads
rule: For each query, the mean of the values, weighted by the softmax of its scaled, capped and masked products with the keys.
source: https://onnx.ai/onnx/operators/onnx__Attention.html
signatures:
  23: &types {T1: [floats], T2: [floats], U: [numbers, bool]}
  24: *types
  25: *types
inputs:
  Q: T1
  K: T1
  V: T2
  attn_mask: {type: U, optional: true}
  past_key: {type: T1, optional: true}
  past_value: {type: T2, optional: true}
  nonpad_kv_seqlen: {type: int64, optional: true, since: 24}
attributes:
  is_causal: {type: int, default: 0}
  kv_num_heads: {type: int}
  q_num_heads: {type: int}
  qk_matmul_output_mode: {type: int, default: 0}
  scale: {type: float}
  softcap: {type: float, default: 0}
  softmax_precision: {type: dtype}
  left_window_size: {type: int, default: -1, since: 25}
  right_window_size: {type: int, default: -1, since: 25}
outputs: {y: T1, present_key: T1, present_value: T2, qk_matmul_output: T1}
optional_outputs: [present_key, present_value, qk_matmul_output]
requires:
  Q, K and V have an axis of heads, or the attributes count them: >
    rank(Q) == rank(K) == rank(V) and (rank(Q) == 4 or rank(Q) == 3 and present(q_num_heads) and present(kv_num_heads))
  the past has keys and values, and no lengths beside it: >
    present(past_key) == present(past_value) and (absent(past_key) or absent(nonpad_kv_seqlen))
  the query heads divide among those of the keys: shape(queries)[1] % shape(present_key)[1] == 0
  there is a value for each key, and a key is as long as a query: >
    not anywhere(shape(present_key)[:3] != shape(present_value)[:3]) and count(queries) == count(present_key)
  the mode is one of the four: 0 <= qk_matmul_output_mode <= 3
shapes:
  y: "[*by_query, count(present_value)] if rank(Q) == 4 else [by_query[0], by_query[2], by_query[1] * count(present_value)]"
  present_key: shape(present_key)
  present_value: shape(present_value)
  qk_matmul_output: "[*by_query, total]"
meaning:
  # All as [batch, heads, sequence, head size].
  queries: Q if rank(Q) == 4 else move(reshape(Q, [*shape(Q)[:2], q_num_heads, count(Q) // q_num_heads]), 2, 1)
  new_keys: K if rank(K) == 4 else move(reshape(K, [*shape(K)[:2], kv_num_heads, count(K) // kv_num_heads]), 2, 1)
  new_values: V if rank(V) == 4 else move(reshape(V, [*shape(V)[:2], kv_num_heads, count(V) // kv_num_heads]), 2, 1)
  present_key: concat(past_key, new_keys, 2) if present(past_key) else new_keys
  present_value: concat(past_value, new_values, 2) if present(past_value) else new_values
  by_query: shape(queries)[:3]
  total: shape(present_key)[2]
  # The body repeats each head of the keys in place, so neighbouring query heads share one.
  shared_head: range(by_query[1]) // (by_query[1] // shape(present_key)[1])
  # With these shapes, a contraction gives [batch, heads, queries, keys], and then [batch, heads, queries, head size].
  rows: reshape(queries, [*by_query, 1, count(queries)])
  keys: reshape(take(present_key, shared_head, 1), [*by_query[:2], 1, total, count(queries)])
  values: reshape(move(take(present_value, shared_head, 1), 2, 3), [*by_query[:2], 1, count(present_value), total])
  by_key: "[*by_query, total]"
  as_rows: "[*by_query, 1, total]"
  by_value: "[*by_query, count(present_value)]"
  factor: scale if present(scale) else 1 / sqrt(count(queries))
  scores: factor * reshape(contract(rows, keys), by_key)
  # "The soft cap is applied before mask / bias addition and softmax."
  capped: scores if softcap == 0 else softcap * tanh(scores / softcap)
  # A query's place among the keys. "`offset` is the count of valid keys preceding the current query block".
  lengths: reshape(nonpad_kv_seqlen, [by_query[0], 1, 1, 1]) if present(nonpad_kv_seqlen) else total
  offset: lengths - by_query[2] if present(nonpad_kv_seqlen) else total - shape(new_keys)[2]
  ahead: range(total) - reshape(range(by_query[2]), [by_query[2], 1]) - offset
  in_window: >
    version < 25 or (left_window_size < 0 or -ahead <= left_window_size) and (right_window_size < 0 or ahead <= right_window_size)
  addend: where(attn_mask, 0, -inf) if U == bool else attn_mask
  # From version 24 on, a short last axis "will be padded to `total_sequence_length` with negative infinity".
  padded: pad(addend, [0, total - count(addend)], -inf) if version >= 24 and rank(addend) > 0 and count(addend) < total else addend
  bias: >
    broadcast(where((is_causal == 0 or ahead <= 0) and in_window and range(total) < lengths, 0, -inf)
    + (padded if present(attn_mask) else 0), by_key)
  hidden: bias == -inf
  biased: capped + bias
  # Any shift gives the same softmax. On intervals a single number does so tightly.
  shifted: biased - midpoint(largest(biased))
  log_weights: shifted - log(contract(exp(shifted), 1))
  # "A fully-masked query row ... produces a zero output row", in Y and in the weights.
  weights: where(all(hidden), 0, exp(log_weights))
  mixed: reshape(contract(reshape(weights, as_rows), values), by_value)
  judged: within(mixed, mixed_error)
  y: judged if rank(Q) == 4 else reshape(move(judged, 1, 2), [by_query[0], by_query[2], by_query[1] * by_value[3]])
  qk_matmul_output: >
    within(scores, score_error) if qk_matmul_output_mode == 0 else within(capped, capped_error) if qk_matmul_output_mode == 1
    else within(biased, biased_error) if qk_matmul_output_mode == 2 else within(weights, weight_error)
  # The bounds, which docs/ops/networks.md derives. u is the roundoff of T1, w that of the softmax, and v that of the mean.
  u: epsilon(T1) / 2
  precision: softmax_precision if present(softmax_precision) else T1
  w: epsilon(precision) / 2
  v: maximum(u, epsilon(T2) / 2)
  tiny: smallest_normal(float16 if T1 == float16 or T2 == float16 or precision == float16 else T1 if T1 == T2 == precision else float32)
  scale_error: 4 * u if bits(T1) == 16 else 16 * u
  score_mass: abs(factor) * reshape(contract(abs(rows), abs(keys)), by_key)
  score_error: >
    score_mass * (scale_error + (2 * count(rows) * u if bits(T1) > 16 else (log(count(rows)) / log(2) + 2) * u + count(rows) * 2**-23))
    + where(abs(scores) < tiny, tiny, count(rows) * (smallest(T1) if T1 == float16 else smallest_normal(T1)))
  capped_error: score_error + (0 if softcap == 0 else (40 if bits(T1) > 16 else 6) * u * abs(capped))
  biased_error: where(hidden, 0, capped_error + where(bias == 0, 0, u * (abs(biased) + abs(bias))))
  # Of an exponent, and so relative in its weight: the cast for the softmax, the shift, and the exponential itself.
  exponent_error: >
    where(biased > -inf, biased_error + (w * abs(biased) if w > u else 0) + w * (2 * abs(shifted) + (64 if w < 2**-20 else 2)), 0)
  least_total: contract(weights, exp(-exponent_error))
  seen: contract(not hidden, 1)
  depth: log(maximum(seen, 1)) / log(2) + 1
  # Relative: the sum of the exponentials, the division, and the cast back.
  softmax_error: ((2 * seen + 8) * w if w < 2**-20 else (depth + 2) * w + seen * 2**-23) + (u if u > w else 0)
  weight_error: >
    where(hidden, 0, exp(log_weights + exponent_error) / least_total * (1 + softmax_error) - weights + where(weights < tiny, tiny, 0))
  # Errors in the exponents move the mean only in so far as the values differ.
  finite_values: where(isfinite(values), values, 0)
  deviation: >
    sqrt(maximum(reshape(contract(reshape(weights, as_rows), abs(finite_values) ** 2), by_value) - abs(mixed) ** 2, 0))
  weight_spread: >
    sqrt(contract(where(hidden, 0, exp(log_weights + 2 * exponent_error)), abs(expm1(-exponent_error)) ** 2)) / least_total
  value_mass: reshape(contract(reshape(weights, as_rows), abs(finite_values)), by_value)
  mixed_error: >
    where(all(hidden), 0, weight_spread * deviation
    + value_mass * (softmax_error + (2 * seen * v if v < 2**-20 else (depth + 2) * v + seen * 2**-23))
    + tiny * reshape(contract(reshape(not hidden and weights < tiny, as_rows), abs(finite_values)), by_value)
    + where(abs(mixed) < tiny, tiny, 0) + seen * tiny * 2**-10)
corners:
  unnamed-mask:
    when: present(attn_mask) and U != bool and U != T1
    may_refuse: true
    readings:
      added: {why: "The prose names only bools and the type of Q. The signature has more, and the body adds them."}
  two-dtypes:
    when: T2 != T1
    may_refuse: true
    readings:
      prose: {why: "The signature gives the values a dtype of their own, but the body's MatMul takes only one."}
  one-column-mask:
    since: 24
    when: present(attn_mask) and rank(attn_mask) > 0 and count(attn_mask) == 1 and total > 1
    consistent: true
    readings:
      padded: {why: "The prose pads a short last axis, and so does the body."}
      broadcast: {why: The prose also says that the mask broadcasts., set: {padded: addend}}
  negative-scale:
    when: factor < 0
    readings:
      product: {why: The prose applies the scale to the product.}
      root: {why: "The prose and the body apply its square root to Q and K, which is NaN.", set: {scores: scores * nan}}
  float32-scale:
    when: T1 == float64 and cast(sqrt(factor), float32) ** 2 != factor
    readings:
      prose: {why: The prose gives the scale no type.}
      function-body: {why: The body takes its square root in float32., set: {scale_error: 2**-20}}
  hidden-special-value:
    when: anywhere(hidden) and (anywhere(not isfinite(keys)) or anywhere(not isfinite(values)))
    readings:
      added: {why: "The body adds minus infinity to the score and multiplies the value by 0, so a NaN in either spreads."}
      skipped:
        why: The prose says that a masked key takes no part, and that padding need not be computed.
        set:
          biased: where(hidden, -inf, biased)
          mixed: >
            where(reshape(contract(reshape(not hidden, as_rows), not isfinite(values)), by_value) > 0, mixed,
            reshape(contract(reshape(weights, as_rows), finite_values), by_value))
  scores-overflow:
    when: >
      any(highest(T1) < score_mass < inf) or minimum(highest(T1), highest(precision)) < abs(largest(biased)) < inf
    readings:
      exact: {why: The scores may be kept in a wider type.}
      infinite: {why: "The body keeps them in the type of Q, where they overflow.", set: {weights: nan}}
  length-out-of-range:
    when: present(nonpad_kv_seqlen) and anywhere(not 0 <= nonpad_kv_seqlen <= total)
    may_refuse: true
    readings:
      undefined: {why: The cache does not have so many tokens., undefined: true}
wrong_body:
  Attention/*/changing/*/empty_rank3*: It reshapes with a -1, which an empty batch leaves undetermined.
no_effect:
  softmax_precision: It sets only the bound. The ideal result is the same in every type.
examples:
  - given: {Q: [[[[1, 1, 1, 1]]]], K: [[[[0, 0, 0, 0], [1, 1, 0, 0]]]], V: [[[[0], [1]]]]}
    expect: {y: [[[[0.7310586]]]], qk_matmul_output: [[[[0, 1]]]]}
    reject: {y: [[[[0.7311]]]], qk_matmul_output: [[[[1e-9, 2]]]]}
  - given: {Q: [[[[0], [0]]]], K: [[[[0], [0]]]], V: [[[[4], [8]]]], past_key: [[[[1]]]], past_value: [[[[0]]]], is_causal: 1}
    expect: {y: [[[[2], [4]]]], present_key: [[[[1], [0], [0]]]]}
    reject: {y: [[[[0], [2]]]]}
  - given: {Q: [[[[0], [0]]]], K: [[[[0], [0]]]], V: [[[[4], [8]]]], nonpad_kv_seqlen: [1], is_causal: 1}
    expect: {y: [[[[0], [4]]]]}
    reject: {y: [[[[nan], [6]]]]}
  - given: {Q: [[[0, 0, 0, 0]]], K: [[[0, 0]]], V: [[[4, 8]]], q_num_heads: 4, kv_num_heads: 2}
    expect: {y: [[[4, 4, 8, 8]]]}
