# What ONNX's evaluator in onnx 1.24.0 gets wrong on the CPU. run.py runs these, and docs/discrepancies.md describes them.

# Silent wrong answers on ordinary inputs
softmax-11:
  opset: 11
  model: (float[1,2,2] x) => (float[1,2,2] y) {y = Softmax(x)}
  given: {x: 0}
  right: [[[0.25, 0.25], [0.25, 0.25]]]
unsqueeze-unsorted:
  opset: 11
  model: (float[2] x) => (float[?,?,?] y) {y = Unsqueeze<axes=[1,0]>(x)}
  given: {x: [1, 2]}
  right: [[[1, 2]]]
sum-square-dtype:
  opset: 13
  model: (int32[2] x) => (int32[1] y) {y = ReduceSumSquare(x)}
  given: {x: [1, 2]}
  right: [5]
erf-in-float32:
  opset: 13
  model: (double[1] x) => (double[1] y) {y = Erf(x)}
  given: {x: 1}
  right: [0.8427007929497149]
  within: 1e-12

# Valid models that do not load or run
log-sum-integers:
  opset: 13
  model: (int32[2] x) => (int32[1] y) {y = ReduceLogSumExp(x)}
  given: {x: 1}
  error: Issues with types
softsign-scalar:
  opset: 13
  model: (float x) => (float y) {y = Softsign(x)}
  given: {x: 1}
  error: Issues with types
layer-norm-stash:
  opset: 17
  model: (float[2] x) => (float[2] y) {y = LayerNormalization<stash_type=16>(x, x)}
  given: {x: [1, 2]}
  error: not implemented for stash_type

# Corners
int64-low-bits:
  opset: 13
  model: (int64[2] x) => (int64[1] y) {y = ReduceMean(x)}
  given: {x: 9007199254740993}
  right: [9007199254740993]
pow-infinity:
  opset: 15
  model: (float[2] x, float e) => (float[2] y) {y = Pow(x, e)}
  given: {x: -.inf, e: 0.5}
  right: [.inf, .inf]
prelu-nan:
  opset: 16
  model: (float[1] x, float[1] slope) => (float[1] y) {y = PRelu(x, slope)}
  given: {x: 0, slope: .nan}
  right: [0]
flatten-no-rows:
  opset: 13
  model: (float[0,2] x) => (float[0,2] y) {y = Flatten(x)}
  given: {x: []}
  error: cannot reshape array

# Outside the suite's bounds
mean-stalls:
  opset: 13
  model: (float[4096] x) => (float[1] y) {b = Cast<to=16>(x) m = ReduceMean(b) y = Cast<to=1>(m)}
  given: {x: 1}
  right: [1]
