# yaml-language-server: $schema=spec.schema.json
format: 2
op: LinearAttention
rule: Each token decays a state and adds the outer product of its key and value to it. Its query then reads the state.
source: https://onnx.ai/onnx/operators/onnx__LinearAttention.html
signatures:
  27: &types {T: [float32, float16, bfloat16], S: [float32, float16, bfloat16]}
  29: *types
inputs:
  query: T
  key: T
  V: T
  past_state: {type: S, optional: true}
  decay: {type: T, optional: true}
  beta: {type: T, optional: true}
attributes:
  chunk_size: {type: int, default: 64}
  kv_num_heads: {type: int, required: true}
  q_num_heads: {type: int, required: true}
  scale: {type: float, default: 0}
  update_rule: {type: string, default: "'gated_delta'"}
  v_num_heads: {type: int, default: 0, since: 29}
outputs: {y: T, present_state: S, states: S}
optional_outputs: [states]
requires:
  only version 29 gives every state: version >= 29 or output_count < 3
  without a past, the state has the dtype of the query: present(past_state) or S == T
  the rule is one of the four: gated or delta or update_rule == 'linear'
  decay and beta are given where the rule has them: present(decay) == gated and present(beta) == delta
  the heads divide: >
    q_num_heads % kv_num_heads == 0 and heads % kv_num_heads == 0 and (heads == kv_num_heads or q_num_heads == kv_num_heads)
    and count(query) == q_num_heads * key_size and count(key) == kv_num_heads * key_size and count(V) == heads * value_size
shapes:
  y: "[batch, tokens, readers * value_size]"
  present_state: "[batch, heads, key_size, value_size]"
  states: "[batch, tokens, heads, key_size, value_size]"
meaning:
  gated: update_rule == 'gated' or update_rule == 'gated_delta'
  delta: update_rule == 'delta' or update_rule == 'gated_delta'
  batch: shape(query)[0]
  tokens: shape(query)[1]
  heads: v_num_heads if version >= 29 and v_num_heads > 0 else kv_num_heads
  readers: maximum(heads, q_num_heads)
  key_size: count(key) // kv_num_heads
  value_size: count(V) // heads
  # All as [tokens, batch, heads, value size, key size]. Neighbouring heads share a query, a key or a state.
  q: take(reshape(move(query, 0, 1), [tokens, batch, q_num_heads, 1, key_size]), range(readers) // (readers // q_num_heads), 2)
  k: take(reshape(move(key, 0, 1), [tokens, batch, kv_num_heads, 1, key_size]), range(heads) // (heads // kv_num_heads), 2)
  v: reshape(move(V, 0, 1), [tokens, batch, heads, value_size, 1])
  g: reshape(move(decay, 0, 1), [tokens, batch, heads, 1, count(decay) // heads]) if gated else broadcast(0, [1])
  rate: reshape(move(beta, 0, 1), [tokens, batch, count(beta), 1, 1]) if delta else 1
  feedback: rate if delta else 0
  initial: move(past_state, 2, 3) if present(past_state) else broadcast(0, [batch, heads, value_size, key_size])
  # "D = exp(decay) * S", "u = beta * (v - D^T k)", "S_new = D + k outer u". The kernel takes single numbers, and how far
  # the operands may be from those goes into the error.
  fading: midpoint(exp(g))
  written: midpoint(rate * v)
  trajectory: linear_states(midpoint(initial), fading, midpoint(k), written, midpoint(feedback))
  # "o = scale * q^T S_new"
  factor: scale if scale != 0 else 1 / sqrt(key_size)
  read_head: range(readers) // (readers // heads)
  outputs: factor * contract(take(trajectory[1:], read_head, 2), q)
  y: reshape(move(within(outputs, output_error), 0, 1), [batch, tokens, readers * value_size])
  present_state: move(within(trajectory[-1], state_error[-1] + where(abs(trajectory[-1]) < tiny, tiny, 0)), 2, 3)
  states: >
    transpose(within(trajectory[1:], state_error[1:] + where(abs(trajectory[1:]) < tiny, tiny, 0)), [1, 0, 2, 4, 3])
    if output_count == 3 else broadcast(0, [batch, tokens, heads, key_size, value_size])
  # The bounds, on the length of each state's error along the key's axis. docs/ops/networks.md derives them.
  u: epsilon(float32) / 2  # "converted to float32 for the recurrence and output computation"
  tiny: smallest_normal(S)
  lengths: sqrt(sum(abs(trajectory)**2))
  key_length: sqrt(sum(abs(k)**2))
  key_slack: sqrt(sum(abs(k - midpoint(k))**2))
  recall: feedback * key_length * key_length
  stretch: maximum(1, abs(1 - recall))
  recall_slack: abs(feedback - midpoint(feedback)) * key_length**2 + abs(feedback) * key_slack * (2 * key_length + 3 * key_slack)
  # An algorithm that works in chunks takes the exponential of a difference of two sums of decays.
  steps: 2 * key_size + 8 + (64 + 2 * minimum(tokens, maximum(chunk_size, 64)) * largest(abs(g)) if gated else 0)
  added_error: >
    lengths[:-1] * (largest(exp(g)) * (steps * u * (1 + abs(recall)) + recall_slack) + 2 * stretch * largest(abs(exp(g) - fading)))
    + abs(written) * (steps * u * key_length + key_slack) + abs(rate * v - written) * key_length + smallest_normal(float32)
  initial_error: sqrt(sum(abs(initial - midpoint(initial))**2))
  # The errors follow the same recurrence. Twice the midpoint of a positive range is at least its greatest value.
  growth: largest(exp(g)) * stretch
  state_error: >
    linear_states(midpoint(2 * initial_error), midpoint(midpoint(growth) + 2 * midpoint(abs(growth - midpoint(growth)))), 1,
    midpoint(2 * added_error), 0)
  output_error: >
    abs(factor) * sqrt(sum(abs(q)**2)) * take(state_error[1:] + (2 * key_size + 16) * u * lengths[1:], read_head, 2)
    + where(abs(outputs) < smallest_normal(T), smallest_normal(T), 0)
corners:
  special-value:
    when: anywhere(not isfinite(lengths))
    readings:
      undefined:
        why: An algorithm that works in chunks is allowed, and spreads a NaN or an infinity to earlier tokens.
        undefined: true
no_effect:
  chunk_size: "\"Tuning hint; does not affect output correctness.\""
families:
  attributes:
    why: Each rule, each sharing of heads and each shape of the gates takes its own path, and equal sizes hide a transposition.
    main_dtypes: [float32]
    crossed: [version]
    choices:
      rule: &rules
        default: {}
        gated-delta: {update_rule: "'gated_delta'"}
        linear: {update_rule: "'linear'", gated: false, delta: false}
        gated: {update_rule: "'gated'", delta: false}
        delta: {update_rule: "'delta'", gated: false}
      sharing:
        multi-head: {q_num_heads: 3, kv_num_heads: 3}
        grouped: {q_num_heads: 4, kv_num_heads: 2}
        multi-query: {q_num_heads: 3, kv_num_heads: 1}
        no-value-heads: {q_num_heads: 4, kv_num_heads: 2, v_num_heads: 0}
        value-heads: {q_num_heads: 2, kv_num_heads: 2, v_num_heads: 6}
      sizes: {unequal: {tokens: 5, width: 4, value_width: 3}, square: {tokens: 4, width: 4}, one-token: {tokens: 1, width: 3}}
      gates: &gates {by-head: {}, by-element: {decays: heads * width, rates: 1}}
      past: [false, true]
      scale: [null, 0, 0.3]
      every_state: [false, true]
    define: &usual
      gated: true
      delta: true
      batch: 2
      q_num_heads: 2
      kv_num_heads: 2
      v_num_heads: null
      heads: v_num_heads if present(v_num_heads) and v_num_heads > 0 else kv_num_heads
      value_width: width
      decays: heads
      rates: heads
      every_state: false
    require: [&one_dtype S == T, version >= 29 or not every_state]
    inputs: &operands
      query: {shape: [batch, tokens, q_num_heads * width]}
      # No longer than 1, as the delta rule needs to be stable.
      key: {shape: [batch, tokens, kv_num_heads * width], fill: value / sqrt(width)}
      V: {shape: [batch, tokens, heads * value_width]}
      past_state: {shape: [batch, heads, width, value_width], when: past}
      decay: {shape: [batch, tokens, decays], fill: -abs(value) / 2, when: gated}
      beta: {shape: [batch, tokens, rates], fill: abs(value), when: delta}
    outputs: &results {states: every_state}
  state-dtypes:
    why: The state keeps its own dtype, and is not rounded to it between tokens.
    crossed: [version, T, S]
    define: {<<: *usual, tokens: 9, width: 4, past: true, every_state: version >= 29}
    inputs: *operands
    outputs: *results
  chunks:
    why: Kernels work on chunks of tokens and on whole vectors, and carry the state from chunk to chunk.
    opsets: [27]
    choices:
      T: [float32, float16]
      rule: *rules
      chunk_size: [null, 64, 1, 16]
      sizes: {prefill: {tokens: 67, width: 8}, wide: {tokens: 3, width: 64, value_width: 33}}
      gates: *gates
    define: {<<: *usual, batch: 1, past: true}
    require: [*one_dtype]
    inputs: *operands
    outputs: *results
  changing:
    why: A decoder runs one compiled program on many tokens and then on one. With none, the state stays.
    choices:
      T: [float32]
      sizes: {dynamic: {tokens: 7 if run == 0 else run, runs: 3}, no-tokens: {tokens: 0, every_state: true}}
      past: [false, true]
      chunk_size: [null, 2]
    define: {<<: *usual, width: 4}
    require: [*one_dtype, tokens > 0 or version >= 29]  # only that version speaks of it
    inputs: *operands
    outputs: *results
examples:
  - given:
      {query: [[[1], [2]]], key: [[[1], [3]]], V: [[[1, 2], [10, 20]]], q_num_heads: 1, kv_num_heads: 1, update_rule: "'linear'"}
    expect: {y: [[[1, 2], [62, 124]]], present_state: [[[[31, 62]]]], states: [[[[[1, 2]]], [[[31, 62]]]]]}
    reject: {y: [[[0, 2.001], [60, 2]]]}
  - given:
      query: [[[1]]]
      key: [[[1]]]
      V: [[[10]]]
      past_state: [[[[8]]]]
      decay: [[[-0.6931472]]]
      beta: [[[0.25]]]
      q_num_heads: 1
      kv_num_heads: 1
      scale: 2
    expect: {y: [[[11]]], present_state: [[[[5.5]]]]}
    reject: {y: [[[9]]], present_state: [[[[4.25]]]]}
