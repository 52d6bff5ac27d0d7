# yaml-language-server: $schema=spec.schema.json
format: 2
op: Softmax
extends: [softmax, softmax-slices, reduction-chains]
rule: exp(x), divided by its sum along the axis. Before version 13, the later axes count too.
source: https://onnx.ai/onnx/operators/onnx__Softmax.html
signatures:
  1: {T: [ieee-floats]}
  11: {T: [ieee-floats]}
  13: {T: [floats]}
lowest_opset: 7
meaning: {y: exp(shifted) / total}
corners:
  infinite-input:
    when: top == inf
    readings:
      function-body: {why: "The body subtracts the maximum, which makes the sum NaN."}
      prose: {why: The prose divides a finite exponential by infinity., set: {y: "where(x == inf, nan, 0)"}}
accuracy:
  unit: {float16: u * y, bfloat16: u * y}
  # exp turns the rounding of x - top into a relative error as large as that difference.
  ulps: where(x - top > -800, 3 * n + 3 + below_top if bits(T) > 16 else total_error + 4 + 2 * below_top, 0)
  range: [0, 1]
  source: WebNN softmax
examples:
  - {given: {x: [[0, 1], [1000, 1000], [0, -inf]]}, expect: {y: [[0.26894143, 0.7310586], [0.5, 0.5], [1, 0]]}}
  - version: 11
    given: {x: [[[0, 0], [0, 0]]]}
    expect: {y: [[[0.25, 0.25], [0.25, 0.25]]]}
    reject: {y: [[[0.5, 0.5], [0.5, 0.5]]]}
