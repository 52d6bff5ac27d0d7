format: 1
name: onnx-reductions
version: 2
summary: The ops of ONNX that work along axes, from the Reduce family to Softmax.
ops: [
  ArgMax, ArgMin, Hardmax, LogSoftmax, LpNormalization, ReduceL1, ReduceL2, ReduceLogSum, ReduceLogSumExp, ReduceMax,
  ReduceMean, ReduceMin, ReduceProd, ReduceSum, ReduceSumSquare, Softmax,
]
onnx_only: true
