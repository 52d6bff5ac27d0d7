# yaml-language-server: $schema=spec.schema.json
format: 2
op: Tile
extends: moved-strings
rule: The whole of x, repeated along each axis.
source: https://onnx.ai/onnx/operators/onnx__Tile.html
signatures:
  6: {T: [ieee-floats, integers, bool, string]}
  13: {T: [numbers, bool, string]}
lowest_opset: 7
inputs:
  x: T
  repeats: {type: int64, shape: list}
outputs: {y: T}
requires:
  there is one number of repeats for each axis, and none is negative: count(repeats) == rank(x) and not anywhere(repeats < 0)
shapes: {y: shape(x) * repeats}
meaning:
  y: take(reshape(x, [-1]), padded_places(shape(x), 0 * repeats, shape(x) * (repeats - 1), 'wrap'), 0)
examples:
  - {given: {x: [[1, 2], [3, 4]], repeats: [1, 2]}, expect: {y: [[1, 2, 1, 2], [3, 4, 3, 4]]}}
  - {given: {x: [1, 2], repeats: [3]}, expect: {y: [1, 2, 1, 2, 1, 2]}, reject: {y: [2, 1, 2, 1, 2, 1]}}
families:
  strings: {define: {repeats: [2, 1, 3]}}
  every-dtype:
    why: A copy must keep every bit, whether it repeats the whole tensor or each row.
    crossed: [version]
    choices:
      repeats: [[3, 1], [2, 3]]
    inputs:
      x: {shape: [3, 7], pattern: varied}
  axes:
    why: Kernels copy whole blocks when only leading axes repeat, and optimisers turn repeats of an axis of 1 into a broadcast.
    opsets: [newest]
    crossed: [repeats, sizes]
    strength: 1
    choices:
      T: [float32]
      repeats: [
        [1], [3], [1, 1], [2, 1], [1, 2], [3, 2], [3, 1, 1], [1, 3, 1], [1, 1, 3], [2, 3, 1], [2, 1, 3], [1, 2, 3], [2, 3, 4],
        [1, 2, 1, 1], [2, 1, 3, 1], [1, 1, 2, 2], [2, 1, 2, 1, 3], [1, 2, 1, 2, 1, 2, 1, 2],
      ]
      sizes:
        unequal: 2 + position(repeats) % 3 if count(repeats) < 8 else 1 + position(repeats) % 3
        square: 0 * repeats + 2
        leading-one: where(position(repeats) == 0, 1, 2)
        ones-repeated: where(repeats > 1, 1, 3)
    define: {list_form: "fed if sum(repeats + sizes)[0] % 2 == 0 else constant"}
    inputs: &with-forms
      x: {shape: sizes, pattern: varied}
      repeats: {form: list_form}
  sizes:
    why: A scalar, no repeats and an empty axis are valid, and large copies are doubled or split among threads.
    choices:
      T: [float32, uint8, int64]
      layout:
        scalar: {sizes: [], repeats: []}
        no-repeats: {sizes: [2, 3], repeats: [2, 0]}
        empty: {sizes: [0, 3], repeats: [2, 2]}
        many-repeats: {sizes: [3], repeats: [2**13 + 1]}
        long-rows: {sizes: [3, 1031], repeats: [5, 3]}
        heads: {sizes: [2, 3, 1, 9, 17], repeats: [1, 1, 4, 1, 1]}
        dynamic: {sizes: [1 + run, 5 - 2 * run], repeats: [2, 3], runs: 3}
      list_form: [constant, fed, node]
    require: [version > 6 or list_form != node]  # before opset 9, a Constant holds only floats
    inputs: *with-forms
  changing:
    why: A compiled program must not remember the repeats of an earlier run.
    choices:
      T: [float32, int64]
    define: {runs: 3, repeats: [1 + run, 3 - run]}
    inputs:
      x: {shape: [2, 3], pattern: varied}
      repeats: {form: fed}
  nearly-nothing:
    why: Optimisers drop a Tile that changes nothing, or leave it to the next op's broadcasting.
    opsets: [newest]
    crossed: [repeats]
    choices:
      T: [float32]
      repeats: [[1, 1], [4, 1], [1, 2], [4, 2]]
    define: {sizes: [1, 3]}
    inputs:
      x: {shape: sizes}
    after: [{op: Add, inputs: {b: {shape: sizes * repeats}}}]
