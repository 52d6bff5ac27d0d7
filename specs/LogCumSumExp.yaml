# yaml-language-server: $schema=spec.schema.json
format: 2
op: LogCumSumExp
rule: The logarithm of the sum of exponentials of each prefix along the axis, accumulated stably in at least float32.
source: https://onnx.ai/onnx/operators/onnx__LogCumSumExp.html
signatures:
  29: {T: [floats]}
inputs: {x: T}
attributes:
  axis: {type: int, default: 0}
outputs: {y: T}
requires:
  the axis is one of those of x: -rank(x) <= axis < rank(x)
shapes: {y: shape(x)}
meaning:
  y: move(cumulative_log_sum_exp(move(x, axis, -1)), -1, axis)
  n: grid(shape(x), axis) + 1
  # Each step rounds a result of about y's size. The 36 are for one exponential and one logarithm.
  accumulated: epsilon(float64 if T == float64 else float32) * (n * (abs(y) + 4) + 36)
accuracy: {unit: "ulp(y, T) + accumulated", ulps: 1, source: WebNN exp; OpenCL log}
families:
  axes:
    why: Kernels for the first, a middle and the last axis differ. The default is the first.
    choices:
      layout:
        default: {shape: [7, 3, 5]}
        square: {shape: [5, 5]}
        vector: {shape: [9], axis: -1}
        axis0: {shape: [5, 17], axis: 0}
        square-rows: {shape: [5, 5], axis: 1}
        middle: {shape: [2, 7, 17], axis: -2}
        first: {shape: [6, 3, 4], axis: -3}
        rank5: {shape: [2, 1, 4, 3, 2], axis: 2}
        one-element: {shape: [3, 1, 4], axis: 1}
    inputs:
      x: {shape: shape, fill: 4 * value}
  stability:
    why: The exponentials overflow or vanish unless each prefix is shifted by its own greatest element.
    choices:
      axis: [0, 1]
      data:
        high: {offset: 1000, slope: 0}
        low: {offset: -1000, slope: 0}
        rising: {offset: -3000, slope: 800}
        falling: {offset: 3000, slope: -800}
        lowest: {offset: lowest(T) / 2, slope: 0}
        highest: {offset: highest(T) / 2, slope: 0}
    inputs:
      x: {shape: [9, 9], along: [axis], fill: offset + slope * place + 4 * value}
  special-values:
    why: The prose ranks NaN above infinity, and lets minus infinity add nothing, even to itself.
    choices:
      axis: [0, 1]
      first: {nan-first: nan, inf-first: inf, minus-inf-first: -inf}
      second: {then-nan: nan, then-inf: inf, then-minus-inf: -inf}
    crossed: [first, second]
    inputs:
      x: {shape: [6, 6], along: [axis], fill: "where(place == row, first, where(place == row + 1, second, value))"}
  large:
    why: The prose asks for an accumulator of at least float32. One of 16 bits stalls on a long axis.
    choices:
      layout:
        rows: {shape: [3, 4099], axis: 1}
        columns: {shape: [1031, 9], axis: 0}
        many-rows: {shape: [259, 33], axis: -1}
    inputs:
      x: {shape: shape}
  changing:
    why: The result may be empty, and a compiled program must not remember the sizes of an earlier run.
    choices:
      T: [float32, float16]
      layout:
        empty-axis: {shape: [0, 3]}
        empty-beside: {shape: [3, 0]}
        dynamic: {shape: [9 - 4 * run, 2 + run], runs: 3}
    inputs:
      x: {shape: shape}
  in-a-graph:
    why: The logarithm of the input undoes the op's exponential, which invites a rewrite.
    choices:
      T: [float32, float16]
    inputs:
      x: {shape: [7, 5], pattern: positive}
    before: [{op: Log}]
examples:
  - {given: {x: [0, 0, -inf]}, expect: {y: [0, 0.6931472, 0.6931472]}, reject: {y: [0.001, 0.6932, -inf]}}
  - {given: {x: [-inf, -1000, 1000, inf, inf, nan]}, expect: {y: [-inf, -1000, 1000, inf, inf, nan]}}
