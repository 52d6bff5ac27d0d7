format: 1
pattern: reduce-chain
why: Two reductions become one, and an elementwise op or a Reshape beside a reduction goes into it.
source:
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/moc_transformations.cpp
  - https://github.com/openvinotoolkit/openvino/blob/master/src/plugins/intel_cpu/src/graph_optimizer.cpp
  - https://docs.nvidia.com/deeplearning/tensorrt/latest/performance/fusion-catalog.html
opsets: [13]
choices:
  reduce: [ReduceMean, ReduceMax, ReduceMin, ReduceL1, ReduceL2, ReduceSumSquare, ReduceProd]
shared: [reduce]
inputs:
  x: [3, 3, 3]
constants:
  axes: [1]
  shape: [3, 1, 3]
graph: |
  first = $reduce <axes = [0], keepdims = 0> (x)
  y = $reduce <axes = [1], keepdims = 0> (first)
variants:
  axis-put-back:
    graph: |
      reduced = $reduce <axes = [1], keepdims = 0> (x)
      y = Reshape(reduced, shape)
  axis-put-elsewhere:
    graph: |
      reduced = $reduce <axes = [2], keepdims = 0> (x)
      y = Reshape(reduced, shape)
  after-unsqueeze:
    graph: |
      taller = Unsqueeze(x, axes)
      y = $reduce <axes = [-2], keepdims = 0> (taller)
  after-concat:
    inputs: {other: [3, 1, 3]}
    graph: |
      both = Concat <axis = 1> (x, other)
      y = $reduce <axes = [1]> (both)
  sum-of-magnitudes:
    graph: |
      magnitude = Abs(x)
      y = ReduceSum(magnitude, axes)
  root-of-squares:
    graph: |
      square = Mul(x, x)
      sum = ReduceSum(square, axes)
      y = Sqrt(sum)
  log-of-exps:
    graph: |
      exp = Exp(x)
      sum = ReduceSum(exp, axes)
      y = Log(sum)
