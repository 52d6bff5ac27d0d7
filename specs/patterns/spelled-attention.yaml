format: 1
pattern: spelled-attention
why: Two MatMuls around a scale, a mask and a Softmax become one attention kernel.
source:
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/sdpa_fusion.cpp
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/matmul_scale_fusion.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/matmul_transpose_fusion.cc
inputs:
  q: {shape: [1, 2, 3, 3], fill: value / 2}
  k: {shape: [1, 2, 3, 3], fill: value / 2}
  v: [1, 2, 3, 3]
  mask: [1, 1, 3, 3]
constants:
  scale: 0.25
graph: |
  keys = Transpose <perm = [0, 1, 3, 2]> (k)
  scores = MatMul(q, keys)
  scaled = Mul(scores, scale)
  masked = Add(scaled, mask)
  weights = Softmax <axis = -1> (masked)
  y = MatMul(weights, v)
variants:
  causal: {constants: {mask: [[0, -inf, -inf], [0, 0, -inf], [0, 0, 0]]}}
  mask-by-query: {inputs: {mask: [1, 1, 3, 1]}}
  mask-widens-the-batch: {inputs: {mask: [2, 1, 1, 3]}}
  scale-by-head: {constants: {scale: [[[0.25]], [[-0.5]]]}}
  one-head-of-keys: {inputs: {k: {shape: [1, 1, 3, 3], fill: value / 2}, v: [1, 1, 3, 3]}}
  wider-values: {inputs: {v: [1, 2, 3, 5]}}
  unscaled:
    why: The fused op scales by default.
    graph: |
      keys = Transpose <perm = [0, 1, 3, 2]> (k)
      scores = MatMul(q, keys)
      weights = Softmax <axis = -1> (scores)
      y = MatMul(weights, v)
  scaled-after-the-mask:
    graph: |
      scores = MatMul(q, k)
      masked = Add(scores, mask)
      scaled = Mul(masked, scale)
      weights = Softmax <axis = -1> (scaled)
      y = MatMul(weights, v)
  operands-scaled:
    graph: |
      keys = Transpose <perm = [0, 1, 3, 2]> (k)
      scaled_q = Mul(q, scale)
      scaled_k = Mul(keys, scale)
      scores = MatMul(scaled_q, scaled_k)
      weights = Softmax <axis = -1> (scores)
      y = MatMul(weights, v)
  mask-by-where:
    constants:
      seen: {type: bool, value: [[1, 0, 0], [0, 1, 1], [0, 0, 0]]}
      low: -2
    graph: |
      scores = MatMul(q, k)
      masked = Where(seen, scores, low)
      weights = Softmax <axis = -1> (masked)
      y = MatMul(weights, v)
