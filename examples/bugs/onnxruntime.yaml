# What ONNX Runtime 1.32.0 gets wrong on the CPU. run.py runs these, and docs/discrepancies.md describes them.

# Silent wrong answers on ordinary inputs
gather-strings:
  opset: 13
  model: (string[2,2] x, int64 i) => (string[2] y) {y = Gather(x, i)}
  given: {x: [a, b, c, d], i: 1}
  right: [c, d]
bernoulli:
  opset: 15
  model: (float[2] p) => (float[2] y) {y = Bernoulli(p)}
  given: {p: [0, 1]}
  right: [0, 1]
attention-causal:
  opset: 23
  model: >-
    (float[1,1,1,1] q, float[1,1,2,1] k, float[1,1,2,1] v, float[1,1,1,1] past) => (float[1,1,1,1] y)
    {y, keys, values = Attention<is_causal=1>(q, k, v, "", past, past)}
  given: {q: 0, k: 0, v: [2, 10], past: 0}
  right: [[[[1]]]]
cast-float16:
  opset: 13
  model: (float[1] x) => (float[1] y) {h = Cast<to=10>(x) f = Floor(h) y = Cast<to=1>(f)}
  given: {x: 0.99991}
  right: [1]
cast-twice:
  opset: 13
  model: (float[1] x) => (int8[1] y) {h = Cast<to=10>(x) y = Cast<to=3>(h)}
  given: {x: 0.99999994}
  right: [1]
if-output-twice:
  opset: 16
  model: >-
    (bool c, float[3] x) => (float[3] y)
    {y, z = If(c) <then_branch = t () => (float[3] n, float[3] n) {n = Neg(x)}, else_branch = e () => (float[3] a,
    float[3] b) {a = Abs(x) b = Abs(x)}>}
  given: {c: true, x: [1, 2, 3]}
  right: [-1, -2, -3]
scan-output-twice:
  opset: 16
  model: >-
    (float[2] s, float[1,2] x) => (float[2] y)
    {y, all = Scan(s, x) <num_scan_inputs=1, body = b (float[2] old, float[2] row) => (float[2] new, float[2] new) {new
    = Add(old, row)}>}
  given: {s: [1, 2], x: [10, 20]}
  right: [11, 22]
loop-no-cond:
  opset: 16
  model: >-
    (int64 trips, float x) => (float y)
    {y = Loop(trips, "", x) <body = b (int64 i, bool c, float old) => (bool go, float new) {go = Constant<value=bool
    {0}>() new = Add(old, old)}>}
  given: {trips: 3, x: 1}
  right: 8
pool-same-dilated:
  opset: 19
  model: (float[1,1,5] x) => (float[1,1,?] y) {y = MaxPool<kernel_shape=[2], dilations=[2], auto_pad="SAME_UPPER">(x)}
  given: {x: [1, 2, 3, 4, 5]}
  right: [[[2, 3, 4, 5, 4]]]
col2im-dilated:
  opset: 18
  model: >-
    (float[1,4,1] x) => (float[1,1,1,2,3] y)
    <int64[3] image = {1,2,3}, int64[3] block = {1,2,2}> {y = Col2Im<dilations=[1,1,2]>(x, image, block)}
  given: {x: [1, 2, 3, 4]}
  right: [[[[[1, 0, 2], [3, 0, 4]]]]]
resize-tie:
  opset: 19
  model: >-
    (float[14] x) => (float[2] y)
    <int64[1] size = {2}> {y = Resize<coordinate_transformation_mode="asymmetric", nearest_mode="floor">(x, "", "",
    size)}
  given: {x: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]}
  right: [0, 7]
resize-same-length-crop:
  opset: 19
  model: >-
    (float[3] x) => (float[3] y)
    <float[2] roi = {1,0}, int64[1] size = {3}> {y = Resize<coordinate_transformation_mode="tf_crop_and_resize">(x, roi,
    "", size)}
  given: {x: [1, 2, 3]}
  right: [3, 2, 1]
resize-same-length-scale:
  opset: 19
  model: >-
    (float[1,2] x) => (float[1,2] y)
    <float[2] scales = {1,1.25}> {y = Resize<mode="linear", coordinate_transformation_mode="half_pixel_symmetric">(x,
    "", scales)}
  given: {x: [0, 10]}
  right: [[1, 9]]
resize-negative-axes:
  opset: 19
  model: >-
    (float[4,6] x, int64[2] sizes) => (int64[2] y)
    {r = Resize<axes=[-2,-1], keep_aspect_ratio_policy="not_larger">(x, "", "", sizes) y = Shape(r)}
  given: {x: 1, sizes: [8, 9]}
  right: [6, 9]
resize-crop-channels-last:
  opset: 19
  model: >-
    (float[1,2,1,2] x) => (float[1,3,1,2] y)
    <float[8] roi = {0,0,0,0,1,1.5,1,1}, int64[4] sizes = {1,3,1,2}> {y = Resize<mode="linear", antialias=1,
    coordinate_transformation_mode="tf_crop_and_resize", extrapolation_value=9.0>(x, roi, "", sizes)}
  given: {x: 1}
  right: [[[[1, 1]], [[1, 1]], [[9, 9]]]]
resize-int8-antialias:
  opset: 19
  model: >-
    (int8[1,4] x) => (int8[1,2] y)
    <int64[2] sizes = {1,2}> {y = Resize<mode="linear", antialias=1>(x, "", "", sizes)}
  given: {x: -20}
  right: [[-20, -20]]
cast-int4-ties:
  opset: 21
  model: (float[2] x) => (float[2] y) {q = Cast<to=22>(x) y = Cast<to=1>(q)}
  given: {x: [0.5, 2.5]}
  right: [0, 2]
cast-float8-overflow:
  opset: 19
  model: (float[1] x) => (float[1] y) {q = Cast<to=17, saturate=0>(x) y = Cast<to=1>(q)}
  given: {x: 480}
  right: [.nan]
log-sum-exp-integers:
  opset: 13
  model: (int32[4] x) => (int32[1] y) {y = ReduceLogSumExp(x)}
  given: {x: [3, 3, 2, 2]}
  right: [4]
int64-through-float64:
  opset: 15
  model: (int64[1] a, int64[1] b) => (int64[1] y) {y = Pow(a, b)}
  given: {a: 7, b: 19}
  right: [11398895185373143]
shrink-through-float32:
  opset: 9
  model: (double[1] x) => (double[1] y) {y = Shrink(x)}
  given: {x: 0.6}
  right: [0.6]
  within: 1.0e-12
batch-norm-overwrites:
  opset: 15
  model: >-
    (float[1,1] x, float[1] one, float[1] variance, float[1] m) => (float[1] y)
    {mean = Abs(m) n, running, v = BatchNormalization<training_mode=1>(x, one, one, mean, variance) y = Sub(mean,
    running)}
  given: {x: 1, one: 1, variance: 1, m: 200}
  right: [19.9]
  within: 1e-4
batch-norm-saved-var:
  opset: 9
  model: >-
    (float[2,1] x, float[1] one, float[1] mean, float[1] variance) => (float[1] y)
    {n, m, v, saved_mean, y = BatchNormalization(x, one, one, mean, variance)}
  given: {x: [0, 4], one: 1, mean: 0, variance: 1}
  right: [4]
lrn-running-sum:
  opset: 13
  model: >-
    (float[1,5,1,1] x) => (float[1,3,1,1] y)
    <int64[3] last = {2,3,4}> {n = LRN<size=3, alpha=3.0, beta=1.0>(x) y = Gather<axis=1>(n, last)}
  given: {x: [8000, 1, 1, 1, 1]}
  right: [[[[0.25]], [[0.25]], [[0.3333333]]]]
mvn-epsilon:
  opset: 13
  model: (float[2] x) => (float[2] y) {y = MeanVarianceNormalization<axes=[0]>(x)}
  given: {x: 0}
  right: [0, 0]
rnn-default-alpha:
  opset: 14
  model: >-
    (float[1,1,1] x, float[1,1,1] w) => (float[1,1,1,1] y)
    {y = RNN<hidden_size=1, activations=["ThresholdedRelu"]>(x, w, w)}
  given: {x: 0.5, w: 1}
  right: [[[[0]]]]
dft-inverse-onesided:
  opset: 17
  model: (float[1,2,2] x, int64 length) => (float[1,?,1] y) {y = DFT<inverse=1, onesided=1>(x, length)}
  given: {x: [4, 0, 2, 0], length: 4}
  right: [[[2], [1], [0], [1]]]
  within: 1e-4
string-split:
  opset: 20
  model: (string[1] x) => (int64[1] y) {parts, y = StringSplit(x)}
  given: {x: "a\tb"}
  right: [2]
squeeze-no-axes:
  opset: 13
  model: (float[1,3,1] x, int64[0] axes) => (float[?,?,?] y) {y = Squeeze(x, axes)}
  given: {x: [1, 2, 3], axes: []}
  right: [[[1], [2], [3]]]
split-to-sequence-keepdims:
  opset: 11
  model: >-
    (float[2,2] x, int64 split, int64 i) => (float[?,?] y)
    {s = SplitToSequence<keepdims=0>(x, split) y = SequenceAt(s, i)}
  given: {x: [1, 2, 3, 4], split: 1, i: 0}
  right: [[1, 2]]
nonzero-scalar:
  opset: 13
  model: (float x) => (int64[2] y) {n = NonZero(x) y = Shape(n)}
  given: {x: 1}
  right: [0, 1]

# Crashes
div-lowest:
  opset: 14
  model: (int32[1] a, int32[1] b) => (int32[1] y) {y = Div(a, b)}
  given: {a: -2147483648, b: -1}
  error: SIGFPE
instance-norm-empty:
  opset: 6
  model: (float16[1,1,0] x, float16[1] one) => (float16[1,1,0] y) {y = InstanceNormalization(x, one, one)}
  given: {x: [], one: 1}
  error: SIGSEGV
random-normal-scale-0:
  opset: 13
  model: () => (float[2] y) {y = RandomNormal<shape=[2], scale=0.0>()}
  error: SIGABRT

# Valid models that do not load or run
conv-same-dilated:
  opset: 11
  model: (float[1,1,5] x, float[1,1,2] w) => (float[1,1,5] y) {y = Conv<dilations=[2], auto_pad="SAME_UPPER">(x, w)}
  given: {x: 1, w: 1}
  error: Dilation not supported
attention-mask-broadcast:
  opset: 23
  model: (float[1,1,2,1] x, float[1,1,1,2] mask) => (float[1,1,2,1] y) {y = Attention(x, x, x, mask)}
  given: {x: 1, mask: 0}
  error: inconsistent q_sequence_length
attention-scale-0:
  opset: 23
  model: (float[1,1,2,1] x) => (float[1,1,2,1] y) {y = Attention<scale=0.0>(x, x, x)}
  given: {x: 1}
  error: scale must be greater than 0
rotary-few-rows:
  opset: 23
  model: >-
    (float[1,1,2,2] x, float[1,1] cache, int64[1,2] positions) => (float[1,1,2,2] y)
    {y = RotaryEmbedding(x, cache, cache, positions)}
  given: {x: 1, cache: 1, positions: 0}
  error: Updating cos_cache
rms-norm-scale-dtype:
  opset: 23
  model: (float[2] x, float16[2] scale) => (float16[2] y) {y = RMSNormalization(x, scale)}
  given: {x: 1, scale: 1}
  error: bound to different types
center-crop-pad-int32:
  opset: 18
  model: (float[3] x, int32[1] size) => (float[?] y) {y = CenterCropPad(x, size)}
  given: {x: 1, size: 2}
  error: bound to different types
affine-grid-float16:
  opset: 20
  model: (float16[1,2,3] theta) => (float16[1,2,2,2] y) <int64[4] size = {1,1,2,2}> {y = AffineGrid(theta, size)}
  given: {theta: 1}
  error: is not in valid range
matmul-integer-rows:
  opset: 10
  model: (uint8[2,2] a, uint8[2] zero) => (int32[2,2] y) {y = MatMulInteger(a, a, zero)}
  given: {a: 3, zero: [1, 2]}
  error: zero point must be a scalar
conv-integer-filters:
  opset: 10
  model: (uint8[1,1,2] x, uint8[2,1,1] w, uint8[2] zero) => (int32[1,2,2] y) {y = ConvInteger(x, w, "", zero)}
  given: {x: 1, w: 3, zero: [1, 2]}
  error: Non per-tensor quantization
dequantize-float8-zero-point:
  opset: 19
  model: >-
    (float[1] x, float scale, float zero) => (float[1] y)
    {q = Cast<to=17>(x) z = Cast<to=17>(zero) y = DequantizeLinear(q, scale, z)}
  given: {x: 1, scale: 2, zero: 4}
  error: should have no zero point
cast-unused-attribute:
  opset: 19
  model: (float[1] x) => (double[1] y) {y = Cast<to=11, saturate=0>(x)}
  given: {x: 1}
  error: saturate is only used
constant-of-shape-narrow:
  opset: 20
  model: (int64[1] shape) => (float[?] y) {c = ConstantOfShape<value=float8e4m3fn[1] {56}>(shape) y = Cast<to=1>(c)}
  given: {shape: 2}
  error: Unsupported value attribute datatype
pool-long-pad:
  opset: 19
  model: (float[1,1,3] x) => (float[1,1,?] y) {y = AveragePool<kernel_shape=[1], pads=[1,0], count_include_pad=1>(x)}
  given: {x: 1}
  error: Pad should be smaller than kernel
pool-same-long-stride:
  opset: 12
  model: (float[1,1,3] x) => (float[1,1,?] y) {y = MaxPool<kernel_shape=[1], strides=[3], auto_pad="SAME_UPPER">(x)}
  given: {x: 1}
  error: padding values must be non-negative
global-pool-4d:
  opset: 13
  model: (float[1,1,2,2,2,2] x) => (float[1,1,1,1,1,1] y) {y = GlobalMaxPool(x)}
  given: {x: 1}
  error: Unsupported pooling size
grid-sample-1d:
  opset: 20
  model: (float[1,1,2] x, float[1,1,1] grid) => (float[1,1,1] y) {y = GridSample(x, grid)}
  given: {x: 1, grid: 0}
  error: Only 4-D or 5-D
deform-conv-1d:
  opset: 19
  model: (float[1,1,2] x, float[1,1,1] w, float[1,1,2] offset) => (float[1,1,2] y) {y = DeformConv(x, w, offset)}
  given: {x: 1, w: 1, offset: 0}
  error: must be 4D
resize-ranks:
  opset: 19
  model: (float[2] x) => (float[4] y) <int64[1] size = {4}> {y = Resize<mode="cubic">(x, "", "", size)}
  given: {x: 1}
  error: mode only supports
resize-exclude-outside:
  opset: 19
  model: >-
    (float[1,2] x) => (float[1,4] y)
    <int64[2] sizes = {1,4}> {y = Resize<mode="linear", exclude_outside=1>(x, "", "", sizes)}
  given: {x: 1}
  error: exclude_outside can be set to 1
resize-roi-dtype:
  opset: 19
  model: >-
    (float[2] x, double[2] roi) => (float[4] y)
    <int64[1] size = {4}> {y = Resize<coordinate_transformation_mode="tf_crop_and_resize">(x, roi, "", size)}
  given: {x: 1, roi: [0, 1]}
  error: Tensor type mismatch
resize-cubic-integers:
  opset: 19
  model: (int32[1,2] x) => (int32[1,4] y) <int64[2] sizes = {1,4}> {y = Resize<mode="cubic">(x, "", "", sizes)}
  given: {x: 1}
  error: Tensor type mismatch
lrn-even-size:
  opset: 13
  model: (float[1,2,1,1] x) => (float[1,2,1,1] y) {y = LRN<size=2>(x)}
  given: {x: 1}
  error: size_ % 2 == 1
rnn-no-hidden-size:
  opset: 14
  model: (float[1,1,1] x) => (float[1,1,1,1] y) {y = RNN(x, x, x)}
  given: {x: 1}
  error: hidden_size
einsum-capitals:
  opset: 12
  model: (float[1,2] x) => (float[2,1] y) {y = Einsum<equation="aB">(x)}
  given: {x: 1}
  error: The only subscript labels
batch-norm-spatial-0:
  opset: 7
  model: >-
    (float[2,1,2] x, float[1,2] one) => (float[2,1,2] y)
    {y, m, v, saved_mean, saved_var = BatchNormalization<spatial=0>(x, one, one, one, one)}
  given: {x: 1, one: 1}
  error: only supports spatial BN
stft-no-frame:
  opset: 17
  model: (float[1,4,1] x, int64 step) => (float[?,?,?,2] y) {y = STFT(x, step)}
  given: {x: 1, step: 1}
  error: must be >= 0
mel-odd-length:
  opset: 17
  model: >-
    (int64 bands, int64 length, int64 rate, float low, float high) => (float[?,?] y)
    {y = MelWeightMatrix(bands, length, rate, low, high)}
  given: {bands: 2, length: 15, rate: 8000, low: 0, high: 4000}
  error: out of range given the dft_length
mel-float16:
  opset: 17
  model: >-
    (int64 bands, int64 length, int64 rate, float16 low, float16 high) => (float16[?,?] y)
    {y = MelWeightMatrix<output_datatype=10>(bands, length, rate, low, high)}
  given: {bands: 2, length: 16, rate: 8000, low: 0, high: 4000}
  error: InsertedPrecisionFreeCast
squeeze-empty-name:
  opset: 13
  model: (float[1,2] x) => (float[2] y) {y = Squeeze(x, "")}
  given: {x: 1}
  error: Axes input is null
pad-scalar:
  opset: 13
  model: (float x, int64[0] pads) => (float y) {y = Pad(x, pads)}
  given: {x: 1, pads: []}
  error: has no dimensions

# Corners
product-of-no-terms:
  opset: 10
  model: >-
    (uint8[1,0] a, uint8[0,1] b, float one, uint8 zero) => (uint8[1,1] y)
    {y = QLinearMatMul(a, one, zero, b, one, zero, one, zero)}
  given: {a: [], b: [], one: 1, zero: 60}
  right: [[60]]
slice-backward:
  opset: 13
  model: (float[3] x, int64[1] back, int64[1] end) => (float[?] y) {y = Slice(x, back, end, "", back)}
  given: {x: [1, 2, 3], back: -1, end: 9223372036854775807}
  right: []
resize-through-float32:
  opset: 19
  model: (int32[1,2] x) => (int32[1,1] y) <int64[2] sizes = {1,1}> {y = Resize<mode="linear">(x, "", "", sizes)}
  given: {x: 2147483647}
  right: [[2147483647]]
max-pool-infinity:
  opset: 12
  model: (float[1,1,2] x) => (float[1,1,1] y) {y = MaxPool<kernel_shape=[2]>(x)}
  given: {x: -.inf}
  right: [[[-.inf]]]
log-sum-exp-infinity:
  opset: 18
  model: (float[1,2] x) => (float[1,1] y) <int64[1] axes = {1}> {y = ReduceLogSumExp(x, axes)}
  given: {x: [-.inf, -200]}
  right: [[-200]]
log-softmax-nan:
  opset: 13
  model: (double[2] x) => (double[2] y) {y = LogSoftmax(x)}
  given: {x: [1, .nan]}
  right: [.nan, .nan]
unique-nan:
  opset: 11
  model: (float[3] x) => (int64 y) {u = Unique(x) y = Size(u)}
  given: {x: [.nan, 1, 2]}
  right: 3
gru-nan:
  opset: 14
  model: (float[1,1,1] x, float[1,3,1] w, float[1,6] b) => (float[1,1,1,1] y) {y = GRU<hidden_size=1>(x, w, w, b)}
  given: {x: .nan, w: 1, b: 0}
  right: [[[[.nan]]]]
attention-masked-score:
  opset: 23
  model: >-
    (float[1,1,1,1] q, float[1,1,2,1] k, bool[1,2] mask) => (float[1,1,1,2] y)
    {r, "", "", y = Attention<qk_matmul_output_mode=2>(q, k, k, mask)}
  given: {q: 0, k: 0, mask: [true, false]}
  right: [[[[0, -.inf]]]]
pool-no-channels:
  opset: 12
  model: (float[1,0,2] x) => (float[1,0,1] y) {y = MaxPool<kernel_shape=[2]>(x)}
  given: {x: []}
  error: Only N can be zero
pad-wrap-empty:
  opset: 19
  model: (float[0,3] x, int64[4] pads) => (float[0,?] y) {y = Pad<mode="wrap">(x, pads)}
  given: {x: [], pads: [0, 1, 0, 1]}
  error: Unexpected mode
pad-to-empty:
  opset: 19
  model: (float[2] x, int64[2] pads) => (float[?] y) {y = Pad<mode="edge">(x, pads)}
  given: {x: 1, pads: [-2, 0]}
  error: zero effective input extent
reduce-max-empty-bool:
  opset: 20
  model: (bool[0] x) => (bool[1] y) {y = ReduceMax(x)}
  given: {x: []}
  error: not defined for empty set
matmul-empty-uint32:
  opset: 13
  model: (uint32[0] a, uint32[0,1] b) => (uint32[1] y) {y = MatMul(a, b)}
  given: {a: [], b: []}
  error: Tensor type mismatch
scan-no-steps:
  opset: 16
  model: >-
    (float[2] s, float[0,2] x) => (float[2] y)
    {y = Scan(s, x) <num_scan_inputs=1, body = b (float[2] old, float[2] row) => (float[2] new) {new = Add(old, row)}>}
  given: {s: 1, x: []}
  error: Dimension 0 is 0
multinomial-no-rows:
  opset: 7
  model: (float[0,2] x) => (int32[0,1] y) {y = Multinomial(x)}
  given: {x: []}
  error: batch_size is < 1
group-norm-no-batch:
  opset: 21
  model: (float[0,2,2] x, float[2] one) => (float[0,2,2] y) {y = GroupNormalization<num_groups=1>(x, one, one)}
  given: {x: [], one: 1}
  error: cannot be reshaped

# Where ONNX disagrees with itself
quantize-float8-zero-point:
  opset: 19
  model: >-
    (float[1] x, float scale, float zero) => (float[1] y)
    {z = Cast<to=17>(zero) q = QuantizeLinear(x, scale, z) y = Cast<to=1>(q)}
  given: {x: 1, scale: 0.5, zero: 1}
  right: [3]
lstm-clip:
  opset: 14
  model: >-
    (float[1,1,1] zero, float[1,4,1] w, float[1,1,1] cell) => (float[1,1,1,1] y)
    {y = LSTM<hidden_size=1, clip=1.0>(zero, w, w, "", "", "", cell)}
  given: {zero: 0, w: 0, cell: 8}
  right: [[[[0.3807971]]]]
  within: 1e-4
nms-threshold:
  opset: 11
  model: >-
    (float[1,1,4] boxes, float[1,1,1] scores, int64[1] most, float[1] limit) => (int64[?,3] y)
    {y = NonMaxSuppression(boxes, scores, most, limit, limit)}
  given: {boxes: [0, 0, 1, 1], scores: 0.5, most: 1, limit: 0.5}
  right: [[0, 0, 0]]
cast-rounds-twice:
  opset: 21
  model: (double[1] x) => (float[1] y) {q = Cast<to=17>(x) y = Cast<to=1>(q)}
  given: {x: 1.062500001}
  right: [1.125]
cast-infinity-fnuz:
  opset: 21
  model: (float[1] x) => (float[1] y) {q = Cast<to=18>(x) y = Cast<to=1>(q)}
  given: {x: .inf}
  right: [.nan]
pool-valid-ceil:
  opset: 19
  model: >-
    (float[1,1,5] x) => (float[1,1,?] y)
    {y = MaxPool<kernel_shape=[2], strides=[2], auto_pad="VALID", ceil_mode=1>(x)}
  given: {x: [1, 2, 3, 4, 5]}
  right: [[[2, 4]]]
conv-transpose-same:
  opset: 11
  model: >-
    (float[1,1,3] x, float[1,1,1] w) => (float[1,1,?] y)
    {y = ConvTranspose<strides=[2], auto_pad="SAME_UPPER">(x, w)}
  given: {x: [1, 2, 3], w: 1}
  right: [[[1, 0, 2, 0, 3, 0]]]
resize-crop-scales:
  opset: 19
  model: >-
    (float[4] x, float[1] scale) => (int64[1] y)
    <float[2] roi = {0,0.5}> {r = Resize<coordinate_transformation_mode="tf_crop_and_resize">(x, roi, scale) y =
    Shape(r)}
  given: {x: 1, scale: 2}
  right: [4]
roi-align-max:
  opset: 16
  model: >-
    (float[1,1,2,2] x, float[1,4] region, int64[1] batch) => (float[1,1,1,1] y)
    {y = RoiAlign<mode="max", sampling_ratio=2>(x, region, batch)}
  given: {x: [0, 4, 8, 12], region: [0.5, 0.5, 1.5, 1.5], batch: 0}
  right: [[[[9]]]]
softplus-overflow:
  opset: 18
  model: (double[1] x) => (double[1] y) {y = Softplus(x)}
  given: {x: 710}
  right: [710]
log-sum-exp-overflow:
  opset: 28
  model: (float[1] x) => (float[1] y) {y = ReduceLogSumExp(x)}
  given: {x: 1000}
  right: [1000]
group-norm-cancels:
  opset: 21
  model: >-
    (float[1,1,2] x, float[1] one, float[1] zero) => (float[1,1,2] y)
    {y = GroupNormalization<num_groups=1>(x, one, zero)}
  given: {x: [30000, 30002], one: 1, zero: 0}
  right: [[[-1, 1]]]
  within: 1e-3

# Outside the suite's bounds
sigmoid-small:
  opset: 13
  model: (float[1] x) => (float[1] y) {y = Sigmoid(x)}
  given: {x: -14}
  right: [8.315280e-7]
  within: 1e-5
tanh-range:
  opset: 13
  model: (float[1] x) => (float[1] y) {y = Tanh(x)}
  given: {x: -8.9375}
  right: [-0.99999994]
  within: 1.2e-7
softsign-range:
  opset: 13
  model: (float[1] x) => (float[1] y) {y = Softsign(x)}
  given: {x: 2.6565034e+38}
  right: [1]
  within: 0
gelu-sign:
  opset: 20
  model: (float[1] x) => (float[1] y) {y = Gelu<approximate="tanh">(x)}
  given: {x: -5.046057}
  right: [-1.7e-7]
  within: 1
sin-float64:
  opset: 13
  model: (double[4] x) => (double y) <int64 first = {0}> {s = Sin(x) y = Gather(s, first)}
  given: {x: 3.141592653589793}
  right: 1.2246467991473532e-16
dft-float64:
  opset: 17
  model: >-
    (double[1,3,1] x) => (double[1,3,1] y)
    <int64[1] real = {0}> {t = DFT<inverse=1>(x) y = Gather<axis=2>(t, real)}
  given: {x: [3, 0, 0]}
  right: [[[1], [1], [1]]]
  within: 1e-12
reduce-max-nan:
  opset: 13
  model: (float[2,2] x) => (float[2] y) {y = ReduceMax<axes=[1], keepdims=0>(x)}
  given: {x: [.nan, 1, 1, .nan]}
  right: [.nan, .nan]
