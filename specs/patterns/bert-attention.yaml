format: 1
pattern: bert-attention
why: A whole self-attention block of BERT, from its LayerNormalization to its residual, becomes one node with a mask of zeros and ones.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/attention_fusion.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/embed_layer_norm_fusion.cc
  - https://github.com/microsoft/onnxruntime/pull/14333
# ONNX Runtime matches the mask only where Unsqueeze has its axes as an attribute.
opsets: [12]
choices:
  input:
    features: features = Neg(x)
    embeddings: |
      word = Gather(word_table, words)
      sizes = Shape(words)
      length = Gather(sizes, step)
      limit = Cast <to = $int64> (length)
      places = Range(start, limit, step)
      row = Unsqueeze <axes = [0]> (places)
      positions = Expand(row, sizes)
      position = Gather(position_table, positions)
      segment = Gather(segment_table, segments)
      placed = Add(word, position)
      features = Add(placed, segment)
shared: [input]
inputs:
  words: {type: int64, value: [[3, 0, 4, 1]], dynamic: [0]}
  segments: {type: int64, value: [[0, 0, 1, 1]], dynamic: [0]}
  x: {shape: [1, 4, 4], dynamic: [0]}
  mask: {type: int64, value: [[1, 1, 0, 1]]}
constants:
  scale: {shape: [4], fill: value / 4}
  shift: {shape: [4], fill: value / 4}
  q_weights: {shape: [4, 4], fill: value / 4}
  q_bias: {shape: [4], fill: value / 4}
  k_weights: {shape: [4, 4], fill: value / 4}
  k_bias: {shape: [4], fill: value / 4}
  v_weights: {shape: [4, 4], fill: value / 4}
  v_bias: {shape: [4], fill: value / 4}
  out_weights: {shape: [4, 4], fill: value / 4}
  out_bias: {shape: [4], fill: value / 4}
  heads: [0, 0, 2, 2]
  merged: [0, 0, 4]
  root: 1.4142135623730951
  one: 1
  two: 2
  epsilon: 0.5
  word_table: {shape: [5, 4]}
  position_table: {shape: [6, 4]}
  segment_table: {shape: [2, 4]}
  start: {type: int64, value: 0}
  step: {type: int64, value: 1}
  penalty: -10000
graph: |
  $input
  mean = ReduceMean <axes = [-1]> (features)
  centred = Sub(features, mean)
  square = Pow(centred, two)
  variance = ReduceMean <axes = [-1]> (square)
  shifted = Add(variance, epsilon)
  deviation = Sqrt(shifted)
  standard = Div(centred, deviation)
  stretched = Mul(standard, scale)
  normal = Add(stretched, shift)
  q_product = MatMul(normal, q_weights)
  q_biased = Add(q_product, q_bias)
  q_heads = Reshape(q_biased, heads)
  q = Transpose <perm = [0, 2, 1, 3]> (q_heads)
  k_product = MatMul(normal, k_weights)
  k_biased = Add(k_product, k_bias)
  k_heads = Reshape(k_biased, heads)
  k = Transpose <perm = [0, 2, 3, 1]> (k_heads)
  v_product = MatMul(normal, v_weights)
  v_biased = Add(v_product, v_bias)
  v_heads = Reshape(v_biased, heads)
  v = Transpose <perm = [0, 2, 1, 3]> (v_heads)
  mask_3d = Unsqueeze <axes = [1]> (mask)
  mask_4d = Unsqueeze <axes = [2]> (mask_3d)
  seen = Cast <to = $T> (mask_4d)
  hidden = Sub(one, seen)
  penalties = Mul(hidden, penalty)
  scores = MatMul(q, k)
  scaled = Div(scores, root)
  masked = Add(scaled, penalties)
  weights = Softmax <axis = 3> (masked)
  context = MatMul(weights, v)
  by_position = Transpose <perm = [0, 2, 1, 3]> (context)
  joined = Reshape(by_position, merged)
  projected = MatMul(joined, out_weights)
  biased = Add(projected, out_bias)
  y = Add(biased, normal)
skip:
  "*.read-*": &long The graph is long, and the shorter patterns meet this change.
  "*.shape=*": *long
  "*.second-output": *long
  "*.computed": *long
  "*.copied": *long
  "*.dtype=*": *long
  "dynamic=*": *long
  "*.fed": *long
  "*=another": *long
  "*-twice": *long
  "*_weights.*": *long
  "*_bias.*": *long
  "*_table.*": *long
  "[kv]_*": The three projections are matched alike.
  "mean.*": &norm The pattern layer-norm meets it.
  "every-ReduceMean.*": *norm
  "centred.*": *norm
  "square.*": *norm
  "two.*": *norm
  "variance.*": *norm
  "shifted.*": *norm
  "epsilon.*": *norm
  "deviation.*": *norm
  "standard.*": *norm
  "stretched.*": *norm
  "opset=*": At another opset the rewrite is not made.
variants:
  mild-penalty: {constants: {penalty: -2}}
  fractions-in-the-mask: {inputs: {mask: {type: float32, value: [[1, 0.5, 0, 0.75]]}}, constants: {penalty: -2}}
  two-in-the-mask: {inputs: {mask: {type: int64, value: [[1, 2, 0, 1]]}}, constants: {penalty: -2}}
  one-mask-for-the-batch: {inputs: {x: {shape: [2, 4, 4], dynamic: [0]}}}
  counted-from-the-end: {inputs: {words: {type: int64, value: [[3, -1, 4, -5]], dynamic: [0]}}}
