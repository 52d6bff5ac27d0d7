# yaml-language-server: $schema=spec.schema.json
format: 2
op: LogSoftmax
extends: [softmax, softmax-slices]
rule: The logarithm of the softmax along the axis. Before version 13, the later axes count too.
source: https://onnx.ai/onnx/operators/onnx__LogSoftmax.html
signatures:
  1: {T: [ieee-floats]}
  11: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
meaning: {y: shifted - log(total)}
corners:
  infinite-input:
    when: top == inf
    readings:
      function-body: {why: "The body subtracts the maximum, which makes the sum NaN."}
      prose: {why: The prose takes the logarithm of 0., set: {y: "where(x == inf, nan, -inf)"}}
accuracy:
  ulps: 3 * n + 6 if bits(T) > 16 else 3
  # The logarithm turns the sum's relative error into an absolute one.
  floor: (3 * n + 3) * epsilon(T) if bits(T) > 16 else u * (total_error + 4 + 5 * abs(y))
  range: [-inf, 0]
  source: WebNN softmax; OpenCL log
examples:
  - given: {x: [[0, 0], [0, -200]]}
    expect: {y: [[-0.6931472, -0.6931472], [0, -200]]}
    reject: {y: [[0.5, -0.69], [1e-9, -inf]]}
