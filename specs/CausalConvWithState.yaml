# yaml-language-server: $schema=spec.schema.json
format: 2
op: CausalConvWithState
rule: A depthwise convolution over the past state and then the input, whose last samples are the next state.
source: https://onnx.ai/onnx/operators/onnx__CausalConvWithState.html
signatures:
  27: {T: [float32, float16, bfloat16]}
  29: {T: [float32, float16, bfloat16]}
inputs:
  x: T
  weight: T
  bias: {type: T, optional: true}
  past_state: {type: T, optional: true}
attributes:
  activation: {type: string, default: "'none'"}
  dilation: {type: int, default: 1, since: 29}
outputs: {y: T, present_state: T}
requires:
  there is one kernel for each channel: >
    rank(x) == rank(weight) == 3 and shape(weight)[0] == shape(x)[1] and shape(weight)[1] == 1 and count(weight) > 0 and gap > 0
  the state holds what the kernel reaches: absent(past_state) or rank(past_state) == 3 and not anywhere(shape(past_state) != state_shape)
  the activation is one of the three: activation == 'none' or activation == 'silu' or activation == 'swish'
shapes: {y: shape(x), present_state: state_shape}
meaning:
  gap: dilation if version >= 29 else 1
  state_shape: "[*shape(x)[:2], (count(weight) - 1) * gap]"
  # "Form `P` by concatenating `past_state` and `input` along axis 2; use a zero tensor ... when `past_state` is absent."
  samples: concat(past_state, x, 2) if present(past_state) else pad(x, [state_shape[2], 0], 0)
  convolved: Conv(samples, weight, bias, group=shape(x)[1], dilations=[gap])
  y: x if any(shape(x) == 0)[0] else convolved if activation == 'none' else Swish(convolved)
  # "present_state = P[:, :, L:L+H]"
  present_state: take(samples, count(x) + range(state_shape[2]), 2) if state_shape[2] > 0 else broadcast(0, state_shape)
families:
  attributes:
    why: The input may be shorter than the state, which must then keep some of its past or of its zeros.
    main_dtypes: [float32]
    crossed: [version]
    choices:
      kernel: [1, 2, 4]
      tokens: [1, 2, 3, 7]
      dilation: [null, 1, 3]
      activation: {default: null, none: "'none'", silu: "'silu'", swish: "'swish'"}
      biased: [false, true]
      past: [false, true]
      weights: [constant, fed]
    define: &usual
      batch: 2
      channels: 3
      history: (kernel - 1) * (dilation if present(dilation) else 1)
    inputs: &operands
      x: {shape: [batch, channels, tokens]}
      weight: {shape: [channels, 1, kernel], form: weights}
      bias: {shape: [channels], form: weights, when: biased}
      past_state: {shape: [batch, channels, history], when: past}
  widths:
    why: Kernels work on whole vectors of channels or of tokens, and split many among threads.
    opsets: [27]
    choices:
      T: [float32, float16]
      sizes: {decoding: {channels: 259, tokens: 1}, prefill: {channels: 17, tokens: 131}, square: {channels: 16, tokens: 16}}
      kernel: [3, 4, 9]
      activation: {default: null, silu: "'silu'"}
    define: {<<: *usual, dilation: null, biased: true, past: true, weights: constant}
    inputs: *operands
  special-values:
    why: The state is a copy, whatever it holds.
    choices:
      special: [with_nan, with_inf]
    inputs:
      x: {shape: [2, 5, 3], pattern: special}
      weight: {shape: [5, 1, 4], form: constant}
  changing:
    why: A decoder runs one compiled program on many tokens and then on one. With none, the state stays.
    choices:
      T: [float32]
      sizes: {dynamic: {tokens: 7 if run == 0 else run, runs: 3}, no-tokens: {tokens: 0}}
      past: [false, true]
    define: {<<: *usual, kernel: 4, dilation: null, biased: true, weights: constant}
    require: [tokens > 0 or version >= 29]  # only that version speaks of it
    inputs: *operands
examples:
  - given: {x: [[[3]]], weight: [[[100, 10, 1]]], past_state: [[[1, 2]]], bias: [1000]}
    expect: {y: [[[1123]]], present_state: [[[2, 3]]]}
    reject: {y: [[[1321]]], present_state: [[[0, "above(3, T)"]]]}
  - given: {x: [[[1, 2, 3]]], weight: [[[-2, 1]]], dilation: 2, activation: "'silu'"}
    expect: {y: [[[0.7310586, 1.7615942, 0.7310586]]], present_state: [[[2, 3]]]}
