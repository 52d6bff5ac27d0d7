# What MNN 3.6.1 gets wrong on the CPU. run.py runs these, and docs/discrepancies.md describes them.

# Silent wrong answers on ordinary inputs
resize-default-mode:
  opset: 13
  model: (float[1,1,1,4] x) => (float[1,1,1,2] y) <float[4] scales = {1,1,1,0.5}> {y = Resize(x, "", scales)}
  given: {x: [1, 2, 3, 4]}
  right: [[[[1, 3]]]]
max-pool-dilations:
  opset: 12
  model: (float[1,1,1,3] x) => (float[1,1,1,1] y) {y = MaxPool<kernel_shape=[1,2], strides=[1,1], dilations=[1,2]>(x)}
  given: {x: [1, 9, 3]}
  right: [[[[3]]]]
where-broadcast:
  opset: 16
  model: (float[2,2] a, float[2] b) => (float[2,2] y) <float two = {2}> {c = Less(a, two) y = Where(c, a, b)}
  given: {a: [1, 2, 3, 4], b: [7, 8]}
  right: [[1, 8], [7, 8]]
less-constant:
  opset: 13
  model: (float[1] x) => (float[1] y) <float limit = {-2.5}> {b = Less(x, limit) y = Cast<to=1>(b)}
  given: {x: -2}
  right: [0]
arg-max-last:
  opset: 13
  model: (float[3] x) => (float[1] y) {i = ArgMax<select_last_index=1>(x) y = Cast<to=1>(i)}
  given: {x: 1}
  right: [2]
matmul-int32:
  opset: 13
  model: (int32[1,1] a, int32[1,1] b) => (int32[1,1] y) {y = MatMul(a, b)}
  given: {a: 2, b: 3}
  right: [[6]]
cast-bool:
  opset: 13
  model: (float[2] x) => (float[2] y) {b = Cast<to=9>(x) y = Cast<to=1>(b)}
  given: {x: [0.5, 3]}
  right: [1, 1]
cast-float16:
  opset: 13
  model: (float[1] x) => (float[1] y) {h = Cast<to=10>(x) y = Cast<to=1>(h)}
  given: {x: 2049}
  right: [2048]
quantize-uint8:
  opset: 13
  model: (float[1] x) => (uint8[1] y) <float scale = {1}, uint8 zero = {0}> {y = QuantizeLinear(x, scale, zero)}
  given: {x: 200}
  right: [200]
softmax-11:
  opset: 11
  model: (float[1,2,2] x) => (float[1,2,2] y) {y = Softmax(x)}
  given: {x: 0}
  right: [[[0.25, 0.25], [0.25, 0.25]]]
rnn-activations:
  opset: 14
  model: >-
    (float[1,1,1] x) => (float[1,1,1] y)
    <float[1,1,1] w = {1}> {all, y = RNN<hidden_size=1, activations=["Relu"]>(x, w, w)}
  given: {x: 3}
  right: [[[3]]]
gather-nd-negative:
  opset: 13
  model: (float[3] x) => (float[1] y) <int64[1,1] at = {-1}> {y = GatherND(x, at)}
  given: {x: [1, 2, 3]}
  right: [3]
sum-square-axes:
  opset: 18
  model: (float[2,2] x) => (float[2] y) <int64[1] axes = {1}> {y = ReduceSumSquare<keepdims=0>(x, axes)}
  given: {x: [1, 2, 3, 4]}
  right: [5, 25]
reduce-no-axes:
  opset: 18
  model: (float[2] x) => (float[2] y) {y = ReduceMin<noop_with_empty_axes=1>(x)}
  given: {x: [1, 2]}
  right: [1, 2]
reduce-l1-keepdims:
  opset: 13
  model: (float[1,2] x) => (float[1,1] y) {y = ReduceL1<axes=[1]>(x)}
  given: {x: [1, -2]}
  right: [[3]]
conv-1d-fed:
  opset: 13
  model: (float[1,1,2] x, float[1,1,1] w) => (float[1,1,2] y) {y = Conv(x, w)}
  given: {x: [1, 2], w: 2}
  right: [[[2, 4]]]

# Crashes
max-pool-no-strides:
  opset: 12
  model: (float[1,1,1,3] x) => (float[1,1,1,2] y) {y = MaxPool<kernel_shape=[1,2]>(x)}
  given: {x: 1}
  error: SIGFPE
add-uint8:
  opset: 14
  model: (uint8[2] x) => (uint8[2] y) {y = Add(x, x)}
  given: {x: 1}
  error: SIGSEGV
cast-uint8:
  opset: 13
  model: (float[2] x) => (uint8[2] y) {y = Cast<to=2>(x)}
  given: {x: 1}
  error: SIGSEGV
log-softmax-no-axis:
  opset: 11
  model: (float[1,2] x) => (float[1,2] y) {y = LogSoftmax(x)}
  given: {x: 0}
  error: SIGSEGV
scatter-negative:
  opset: 18
  model: >-
    (float[3] x, float[1] update) => (float[3] y)
    <int64[1] at = {-1}> {y = ScatterElements<reduction="add">(x, at, update)}
  given: {x: 1, update: 9}
  error: SIGSEGV
random-uniform:
  opset: 22
  model: () => (float[1] y) {y = RandomUniform<shape=[1]>()}
  error: SIGSEGV

# Corners
int32-in-float32:
  opset: 14
  model: (int32[1] a, int32[1] b) => (int32[1] y) {y = Mul(a, b)}
  given: {a: 16777217, b: 1}
  right: [16777217]
int64-constant:
  opset: 13
  model: >-
    (float[1] x) => (float[1] y)
    <int64[1] large = {2000000000}> {i = Identity(large) f = Cast<to=1>(i) y = Add(f, x)}
  given: {x: 0}
  right: [2000000000]
equal-nan:
  opset: 19
  model: (float[1] x) => (float[1] y) {b = Equal(x, x) y = Cast<to=1>(b)}
  given: {x: .nan}
  right: [0]
relu-infinity:
  opset: 14
  model: (float[1] x) => (float[1] y) {y = Relu(x)}
  given: {x: -.inf}
  right: [0]
