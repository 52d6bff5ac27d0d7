# What TVM 0.27.0 gets wrong on the CPU. run.py runs these, and docs/discrepancies.md describes them.

# Silent wrong answers on ordinary inputs
resize-antialias:
  opset: 19
  model: >-
    (float[1,1,1,4] x) => (float[1,1,1,2] y)
    <float[4] scales = {1,1,1,0.5}> {y = Resize<mode="linear", antialias=1>(x, "", scales)}
  given: {x: [1, 2, 3, 4]}
  right: [[[[1.625, 3.375]]]]
max-pool-same-lower:
  opset: 12
  model: >-
    (float[1,1,1,1] x) => (float[1,1,1,1] y)
    {y = MaxPool<kernel_shape=[3,3], strides=[3,3], auto_pad="SAME_LOWER">(x)}
  given: {x: 5}
  right: [[[[5]]]]
nms-no-thresholds:
  opset: 11
  model: >-
    (float[1,1,4] boxes, float[1,1,1] scores, int64[1] most) => (int64[1,3] y)
    {y = NonMaxSuppression(boxes, scores, most)}
  given: {boxes: [0, 0, 1, 1], scores: 0.9, most: 5}
  right: [[0, 0, 0]]
layer-norm-mean:
  opset: 17
  model: (float[1,2] x) => (float[1,1] y) <float[2] scale = {1,1}> {n, y = LayerNormalization(x, scale)}
  given: {x: [1, 3]}
  right: [[2]]
dropout-mask:
  opset: 13
  model: (float[1] x) => (bool[1] y) {kept, y = Dropout(x)}
  given: {x: 1}
  right: [true]

# Corners
arg-max-infinity:
  opset: 13
  model: (float[2] x) => (int64[1] y) {y = ArgMax(x)}
  given: {x: -.inf}
  right: [0]
is-inf-negative:
  opset: 10
  model: (float[1] x) => (bool[1] y) {y = IsInf<detect_negative=0>(x)}
  given: {x: -.inf}
  right: [false]
elu-nan:
  opset: 6
  model: (float[1] x) => (float[1] y) {y = Elu(x)}
  given: {x: .nan}
  right: [.nan]
