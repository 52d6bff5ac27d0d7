# yaml-language-server: $schema=spec.schema.json
format: 2
op: Shape
extends: moved-strings
rule: The sizes of x, from the axis `start` up to `end`. Both count from the back if negative, and are then clamped.
source: https://onnx.ai/onnx/operators/onnx__Shape.html
signatures:
  1: {T: [ieee-floats, integers, bool, string]}
  13: {T: [numbers, bool, string]}
  15: {T: [numbers, bool, string]}
  19: {T: [numbers, bool, narrow-19, string]}
  21: {T: [numbers, bool, narrow-21, string]}
  23: {T: [numbers, bool, narrow-23, string]}
  24: {T: [numbers, bool, narrow-24, string]}
  25: {T: [numbers, bool, narrow-25, string]}
lowest_opset: 7
inputs: {x: T}
attributes:
  start: {type: int, default: 0, since: 15}
  end: {type: int, since: 15}
outputs: {y: int64}
shapes: {y: "[count(y)]"}
meaning:
  y: shape(x)[start:end]
examples:
  - {given: {x: [[1, 2, 3], [4, 5, 6]]}, expect: {y: [2, 3]}, reject: {y: [3, 2]}}
  - {given: {x: [[1, 2, 3], [4, 5, 6]], start: -9, end: -1}, expect: {y: [2]}}
  - {given: {x: [[1, 2, 3], [4, 5, 6]], start: 2, end: 1}, expect: {y: []}}
families:
  every-dtype:
    why: The elements do not matter, but a kernel is chosen by their dtype.
    choices:
      layout: {fixed: {shape: [2, 3, 5]}, dynamic: {shape: [1 + run, 3, 7 - 2 * run], runs: 2}}
    inputs:
      x: {shape: shape}
  ranks:
    why: A scalar has an empty shape, an empty tensor has sizes all the same, and a size may need more than 16 bits.
    opsets: [7, 13, newest]
    choices:
      T: [float32, uint8]
      shape:
        scalar: []
        one: [1]
        rank8: [2, 1, 3, 1, 4, 1, 2, 3]
        empty: [3, 0, 5]
        long: [65537]
        long-and-empty: [0, 2**24 - 1]
      x_form: [fed, constant]
    inputs:
      x: {shape: shape, form: x_form}
  slices:
    why: A fixed shape is sliced by the optimiser and a dynamic one by the kernel, so each must clamp the ends.
    opsets: [15, newest]
    crossed: [sizes]
    choices:
      T: [float32]
      start: [null, 0, 1, 3, 4, 9, -1, -3, -4, -9]
      end: [null, 0, 1, 3, 4, 9, -1, -3, -4, -9]
      sizes: {fixed: {shape: [2, 3, 5, 7]}, dynamic: {shape: [2 + 4 * run, 3, 5 - 4 * run, 7], runs: 2}}
    inputs:
      x: {shape: shape}
  far-ends:
    why: Exporters write the greatest int64 for an open end, which a narrower type takes for -1.
    choices:
      T: [float32]
      ends:
        inner: {start: 1, end: -1}
        to-highest: {start: 1, end: 2**63 - 1}
        from-lowest: {start: -2**63, end: -1}
        to-2p32: {end: 2**32 + 1}
        from-2p32: {start: 2**32}
      sizes: {fixed: {shape: [2, 3, 5]}, dynamic: {shape: [2 + run, 3, 5], runs: 2}, scalar: {shape: []}}
    inputs:
      x: {shape: shape}
