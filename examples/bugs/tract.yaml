# What tract 0.23.9 gets wrong on the CPU. run.py runs these, and docs/discrepancies.md describes them.

# Silent wrong answers on ordinary inputs
global-lp-pool:
  opset: 22
  model: (float[1,1,3] x) => (float[1,1,1] y) {y = GlobalLpPool<p=1>(x)}
  given: {x: [1, 2, 3]}
  right: [[[6]]]
mod-swapped:
  opset: 13
  model: (float[2] a, float[2,2] b) => (float[2,2] y) {y = Mod<fmod=1>(a, b)}
  given: {a: [1, 2], b: 5}
  right: [[1, 2], [1, 2]]
celu-alpha:
  opset: 12
  model: (float[1] x) => (float[1] y) {y = Celu<alpha=0.5>(x)}
  given: {x: -20}
  right: [-0.5]
rnn-activations:
  opset: 14
  model: >-
    (float[1,1,1] x) => (float[1,1,1] y)
    <float[1,1,1] w = {1}> {all, y = RNN<hidden_size=1, activations=["Relu"]>(x, w, w)}
  given: {x: 3}
  right: [[[3]]]
attention-causal:
  opset: 23
  model: >-
    (float[1,1,1,1] q, float[1,1,1,1] k, float[1,1,1,1] v, float[1,1,1,1] past_k, float[1,1,1,1] past_v) =>
    (float[1,1,1,1] y)
    {y, keys, values = Attention<is_causal=1>(q, k, v, "", past_k, past_v)}
  given: {q: 0, k: 0, v: 4, past_k: 0, past_v: 0}
  right: [[[[2]]]]
space-to-depth-mode:
  opset: 28
  model: (float[1,2,2,2] x) => (float[1,8,1,1] y) {y = SpaceToDepth<blocksize=2, mode="CRD">(x)}
  given: {x: [0, 1, 2, 3, 4, 5, 6, 7]}
  right: [[[[0]], [[1]], [[2]], [[3]], [[4]], [[5]], [[6]], [[7]]]]

# Crashes
gather-nd-negative:
  opset: 13
  model: (float[3] x, int64[1,1] at) => (float[1] y) {y = GatherND(x, at)}
  given: {x: 1, at: -1}
  error: SIGABRT
pad-negative:
  opset: 13
  model: (float[3] x) => (float[3] y) <int64[2] pads = {-1,1}> {y = Pad(x, pads)}
  given: {x: 1}
  error: SIGABRT
conv-empty-name:
  opset: 13
  model: (float[1,1,1] x) => (float[1,1,1] y) <float[1,1,1] w = {2}> {y = Conv(x, w, "")}
  given: {x: 1}
  error: SIGABRT
sum-of-no-terms:
  opset: 13
  model: (float[2,0] x) => (float[2,1] y) <int64[1] axes = {-1}> {y = ReduceSum(x, axes)}
  given: {x: []}
  error: SIGABRT

# Valid models that do not load or run
random-like:
  opset: 22
  model: (float[1] x) => (float[1] y) {y = RandomUniformLike(x)}
  given: {x: 1}
  error: shape
scatter-nd-negative:
  opset: 13
  model: (float[3] x, int64[1,1] at, float[1] update) => (float[3] y) {y = ScatterND(x, at, update)}
  given: {x: 1, at: -1, update: 9}
  error: out of bounds

# Corners
slice-far-start:
  opset: 13
  model: (float[1] x) => (float[1] y) <int64[1] start = {-4294967294}, int64[1] end = {4}> {y = Slice(x, start, end)}
  given: {x: 7}
  right: [7]
tanh-nan:
  opset: 13
  model: (float[1] x) => (float[1] y) {y = Tanh(x)}
  given: {x: .nan}
  right: [.nan]

# Outside the suite's bounds
log-sum-exp-overflow:
  opset: 13
  model: (float[2] x) => (float[1] y) {y = ReduceLogSumExp(x)}
  given: {x: 100}
  right: [100.69315]
erf-small:
  opset: 13
  model: (float[1] x) => (float[1] y) {y = Erf(x)}
  given: {x: 1.0e-8}
  right: [1.1283792e-8]
  within: 1.0e-5
