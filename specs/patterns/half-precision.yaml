format: 1
pattern: half-precision
why: Ops with no kernel for float16 are run in float32 between inserted Casts, which are then merged with the graph's own.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/insert_cast_transformer.cc
  - https://github.com/microsoft/onnxruntime/issues/8787
  - https://github.com/microsoft/onnxruntime/pull/4523
dtypes: [float16]
opsets: [14]
choices:
  op: [Abs, Floor, Sign, Sqrt, Identity]
  moved: {transpose: Transpose(first), relu: Relu(first), softmax: Softmax(first), eye: EyeLike <dtype = $float16> (first)}
shared: [moved]
inputs:
  x: [3, 4]
  wide: {type: float32, shape: [3, 4], data: positive}
graph: |
  first = Mul(x, x)
  middle = $moved
  y = Neg(middle)
variants:
  narrowed:
    why: The graph's own Cast must round, also when the op after it is run in float32.
    graph: |
      narrow = Cast <to = $T> (wide)
      result = $op(narrow)
      y = Cast <to = $float32> (result)
  rounding-error:
    why: The difference is what the Cast to float16 lost, and is 0 if that Cast is dropped.
    near_misses: true
    graph: |
      narrow = Cast <to = $T> (wide)
      back = Cast <to = $float32> (narrow)
      y = Sub(wide, back)
  compared:
    graph: |
      narrow = Cast <to = $T> (wide)
      larger = Max(narrow, x)
      y = Equal(larger, narrow)
