# What OpenVINO 2026.5.1 gets wrong on the CPU. run.py runs these, and docs/discrepancies.md describes them.

# Silent wrong answers on ordinary inputs
float64-in-float32:
  opset: 13
  model: (double[1] x) => (double[1] y) {y = Neg(x)}
  given: {x: 0.1}
  right: [-0.1]
  within: 1e-12
quantize-ties:
  opset: 13
  model: (float[3] x) => (uint8[3] y) <float scale = {1}, uint8 zero = {1}> {y = QuantizeLinear(x, scale, zero)}
  given: {x: [0.5, 1.5, 2.5]}
  right: [1, 3, 3]
hard-sigmoid-beta:
  opset: 13
  model: (float[1] x) => (float[1] y) {y = HardSigmoid<alpha=0.5, beta=0.0>(x)}
  given: {x: 1}
  right: [0.5]
div-int8:
  opset: 14
  model: (int8[1,1,1,1,1,1,1] a, int8 b) => (int8[1,1,1,1,1,1,1] y) {y = Div(a, b)}
  given: {a: 7, b: 4}
  right: [[[[[[[1]]]]]]]
sub-int8:
  opset: 14
  model: (int8[1] a) => (int8[1] y) <int8 b = {-128}> {y = Sub(a, b)}
  given: {a: -128}
  right: [0]
reduce-no-axes:
  opset: 18
  model: (float[1] x) => (float[1] y) {y = ReduceL1<noop_with_empty_axes=1>(x)}
  given: {x: -1}
  right: [1]
hardmax-ties:
  opset: 13
  model: (float[131] x) => (int64[1] y) {h = Hardmax(x) y = ArgMax(h)}
  given: {x: [1, 2, 3, 2, 3, 1]}
  right: [2]
bit-shift-scalar:
  opset: 11
  model: (uint8 a, uint8 b) => (uint8 y) {y = BitShift<direction="LEFT">(a, b)}
  given: {a: 1, b: 1}
  right: 2
bit-shift-saturates:
  opset: 11
  model: (uint8[1] a, uint8[1] b) => (uint8[1] y) {y = BitShift<direction="LEFT">(a, b)}
  given: {a: 9, b: 7}
  right: [128]
cast-bfloat16:
  opset: 13
  model: (int32[1] x) => (float[1] y) {b = Cast<to=16>(x) y = Cast<to=1>(b)}
  given: {x: 9387}
  right: [9408]
cast-skipped:
  opset: 13
  model: (int64[1] x) => (int64[1] y) {h = Cast<to=10>(x) y = Cast<to=7>(h)}
  given: {x: 2049}
  right: [2048]
log-sum-exp-integers:
  opset: 13
  model: (int32[16] x) => (int32[1] y) {y = ReduceLogSumExp(x)}
  given: {x: [3, 2, 2, 2]}
  right: [5]

# Valid models that do not load or run
reduce-fed-axes:
  opset: 18
  model: (float[2,2,2] x, int64[2] axes) => (float[?] y) {y = ReduceSum<keepdims=0>(x, axes)}
  given: {x: 1, axes: [0, 1]}
  error: dynamic rank
celu-float16:
  opset: 28
  model: (float16[1] x) => (float16[1] y) {y = Celu(x)}
  given: {x: 1}
  error: do not have the same element type
mod-floats:
  opset: 28
  model: (float[1] a, float[1] b) => (float[1] y) {y = Mod(a, b)}
  given: {a: 3, b: 2}
  error: must be set to 1

# Corners
int64-in-int32:
  opset: 13
  model: (int64[1] x) => (int64[1] y) {y = Neg(x)}
  given: {x: 4294967299}
  right: [-4294967299]
int32-in-float32:
  opset: 14
  model: (int32[1] a, int32[1] b) => (int32[1] y) {y = Div(a, b)}
  given: {a: 16777217, b: 1}
  right: [16777217]
uint32-as-signed:
  opset: 13
  model: (uint32[1] a, uint32[1] b) => (bool[1] y) {y = Greater(a, b)}
  given: {a: 2147483648, b: 1}
  right: [true]
greater-nan:
  opset: 13
  model: (float[1] a, float[1] b) => (bool[1] y) {y = Greater(a, b)}
  given: {a: .nan, b: 1}
  right: [false]
exp-nan:
  opset: 13
  model: (float[1] x) => (float[1] y) {y = Exp(x)}
  given: {x: .nan}
  right: [.nan]
cast-bool:
  opset: 13
  model: (float[1] x) => (bool[1] y) {y = Cast<to=9>(x)}
  given: {x: .nan}
  right: [true]
constants-saturated:
  opset: 13
  model: (int64[1] a) => (bool[1] y) <int64 b = {4294967297}> {y = Equal(a, b)}
  given: {a: 4294967297}
  right: [true]
clip-nan:
  opset: 13
  model: (float[1] x) => (float[1] y) <float low = {0}, float high = {6}> {y = Clip(x, low, high)}
  given: {x: .nan}
  right: [.nan]
clip-6-defaults:
  opset: 6
  model: (float[1] x) => (float[1] y) {y = Clip(x)}
  given: {x: .inf}
  right: [3.4028235e+38]
thresholded-relu-infinity:
  opset: 10
  model: (float[2] x) => (float[2] y) {y = ThresholdedRelu(x)}
  given: {x: [-.inf, .nan]}
  right: [0, 0]
shrink-nan:
  opset: 9
  model: (float[1] x) => (float[1] y) {y = Shrink(x)}
  given: {x: .nan}
  right: [0]
gelu-infinity:
  opset: 20
  model: (float[1] x) => (float[1] y) {y = Gelu(x)}
  given: {x: .inf}
  right: [.inf]
pow-infinity:
  opset: 15
  model: (float[1] x) => (float[1] y) <float e = {-0.5}> {y = Pow(x, e)}
  given: {x: -.inf}
  right: [0]
mod-by-quotient:
  opset: 13
  model: (float[2] a, float[2] b) => (float[2] y) {y = Mod<fmod=1>(a, b)}
  given: {a: [2147483648, 0], b: [3, .inf]}
  right: [2, 0]
reduce-max-infinity:
  opset: 13
  model: (float[2] x) => (float[1] y) {y = ReduceMax(x)}
  given: {x: -.inf}
  right: [-.inf]
thresholded-relu-alpha:
  opset: 10
  model: (float[1] x) => (float[1] y) {y = ThresholdedRelu<alpha=inf>(x)}
  given: {x: 1}
  error: out of range for f32

# Outside the suite's bounds
softplus-negative:
  opset: 13
  model: (float[1] x) => (float[1] y) {y = Softplus(x)}
  given: {x: -20}
  right: [2.0611537e-9]
  within: 1
exp-overflow:
  opset: 13
  model: (float[1] x) => (float[1] y) {y = Exp(x)}
  given: {x: 88.5}
  right: [2.7230878e+38]
  within: 1.0e-5
erf-small:
  opset: 13
  model: (float[1] x) => (float[1] y) {y = Erf(x)}
  given: {x: 1.0e-5}
  right: [1.1283792e-5]
  within: 1e-5
