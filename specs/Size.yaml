# yaml-language-server: $schema=spec.schema.json
format: 2
op: Size
extends: moved-strings
rule: The number of elements of x, as a scalar.
source: https://onnx.ai/onnx/operators/onnx__Size.html
signatures:
  1: {T: [ieee-floats, integers, bool, string]}
  13: {T: [numbers, bool, string]}
  19: {T: [numbers, bool, narrow-19, string]}
  21: {T: [numbers, bool, narrow-21, string]}
  23: {T: [numbers, bool, narrow-23, string]}
  24: {T: [numbers, bool, narrow-24, string]}
  25: {T: [numbers, bool, narrow-25, string]}
lowest_opset: 7
inputs: {x: T}
outputs: {y: int64}
shapes: {y: "[]"}
meaning:
  y: prod(shape(x))[0]
examples:
  - {given: {x: [[1, 2, 3], [4, 5, 6]]}, expect: {y: 6}, reject: {y: 24}}
  - {given: {x: 7}, expect: {y: 1}}
families:
  every-dtype:
    why: The count is of elements and not of bytes, in every version.
    choices:
      layout: {fixed: {shape: [2, 3, 5]}, dynamic: {shape: [1 + run, 3, 7 - 2 * run], runs: 2}}
    inputs:
      x: {shape: shape}
  ranks:
    why: A scalar has one element, an empty tensor has none, and the count may need more than 16 bits.
    opsets: [7, 13, newest]
    choices:
      T: [float32, uint8]
      layout:
        scalar: {shape: []}
        one: {shape: [1, 1]}
        rank8: {shape: [2, 1, 3, 1, 4, 1, 2, 3]}
        empty: {shape: [3, 0, 5]}
        large: {shape: [257, 259]}
        through-empty: {shape: [3, 5 * (run != 1)], runs: 3}
      x_form: [fed, constant]
    require: [absent(runs) or x_form == fed]
    inputs:
      x: {shape: shape, form: x_form}
