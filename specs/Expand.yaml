# yaml-language-server: $schema=spec.schema.json
format: 2
op: Expand
extends: moved-strings
rule: x broadcast against the given sizes. Both sides broadcast, so the result may be larger than the sizes say.
source: https://onnx.ai/onnx/operators/onnx__Expand.html
signatures:
  8: {T: [ieee-floats, integers, bool, string]}
  13: {T: [numbers, bool, string]}
inputs:
  x: T
  sizes: {type: int64, shape: list}
outputs: {y: T}
requires:
  no size is negative: not anywhere(sizes < 0)
  the sizes broadcast with those of x: count(result_shape) >= 0
shapes: {y: result_shape}
meaning:
  result_shape: broadcast_shapes(shape(x), sizes)
  y: broadcast(x, result_shape)
examples:
  - {given: {x: [[1], [2]], sizes: [2, 2]}, expect: {y: [[1, 1], [2, 2]]}}
  - {given: {x: [1, 2], sizes: [2, 1]}, expect: {y: [[1, 2], [1, 2]]}, reject: {y: [[2, 1], [2, 1]]}}
  - {given: {x: [[1], [2]], sizes: [0]}, expect: {y: [[], []]}}
families:
  strings: {define: {sizes: [2, 1, 1, 1]}}
  every-dtype:
    why: A copy must keep every bit, in every version.
    crossed: [version]
    choices:
      layout:
        rows: {shape: [53], sizes: [3, 53]}
        columns: {shape: [53, 1], sizes: [1, 3]}
    inputs:
      x: {shape: shape, pattern: varied}
  axes:
    why: Kernels merge neighbouring axes that are alike, so each axis is in turn kept, repeated or left at 1.
    opsets: [newest]
    strength: 3
    choices:
      T: [float32]
      first: {kept0: {has0: 2, asks0: 2}, unasked0: {has0: 2, asks0: 1}, repeated0: {has0: 1, asks0: 2}, one0: {has0: 1, asks0: 1}}
      second: {kept1: {has1: 3, asks1: 3}, unasked1: {has1: 3, asks1: 1}, repeated1: {has1: 1, asks1: 3}, one1: {has1: 1, asks1: 1}}
      third: {kept2: {has2: 3, asks2: 3}, unasked2: {has2: 3, asks2: 1}, repeated2: {has2: 1, asks2: 3}, one2: {has2: 1, asks2: 1}}
      fourth: {kept3: {has3: 5, asks3: 5}, unasked3: {has3: 5, asks3: 1}, repeated3: {has3: 1, asks3: 5}, one3: {has3: 1, asks3: 1}}
      sizes_form: [constant, fed]
    define: {sizes: [asks0, asks1, asks2, asks3]}
    inputs:
      x: {shape: [has0, has1, has2, has3], pattern: varied}
      sizes: {form: sizes_form}
  ranks:
    why: Shapes are aligned at their ends, either may be the shorter, and 1 against 0 gives 0, which is not the maximum.
    main_dtypes: [float32]
    choices:
      T: [float32, float16, int64, bool]
      layout: &ranks
        scalar: {shape: [], sizes: []}
        from-scalar: {shape: [], sizes: [2, 3]}
        scalar-to-one: {shape: [], sizes: [1]}
        no-sizes: {shape: [2, 3], sizes: []}
        same: {shape: [2, 3], sizes: [2, 3]}
        all-ones: {shape: [2, 3], sizes: [1, 1]}
        leading-ones: {shape: [2, 3], sizes: [1, 1, 2, 3]}
        square-rows: {shape: [3], sizes: [3, 3]}
        square-columns: {shape: [3, 1], sizes: [3]}
        fewer-sizes: {shape: [2, 1, 1], sizes: [3, 4]}
        both-ways: {shape: [3, 1], sizes: [2, 1, 4]}
        rank8: {shape: [2, 1, 2, 1, 3, 1, 2], sizes: [2, 1, 3, 1, 2, 1, 2, 1]}
        one-to-zero: {shape: [3, 1], sizes: [3, 0]}
        zero-against-one: {shape: [0, 3], sizes: [1, 3]}
        zero-against-zero: {shape: [0, 1], sizes: [0, 4]}
        new-zero: {shape: [3], sizes: [0, 1]}
        scalar-to-zero: {shape: [], sizes: [0]}
      x_form: [fed, constant]
      sizes_form: [constant, fed]
    inputs:
      x: {shape: shape, pattern: varied, form: x_form}
      sizes: {form: sizes_form}
  between-ops:
    why: Optimisers drop an Expand that seems to change nothing.
    opsets: [newest]
    choices:
      T: [float32]
      layout: *ranks
    before: [{op: Abs}]
    after: [{op: Neg}]
    inputs:
      x: {shape: shape}
  blocks:
    why: Kernels repeat a block by doubling it, which leaves a remainder, and share large outputs among threads.
    opsets: [newest]
    choices:
      T: [float32, float16, uint8, int64]
      layout:
        long-fill: {shape: [3, 1], sizes: [3, 4099]}
        many-rows: {shape: [1, 3], sizes: [4099, 3]}
        mask: {shape: [2, 1, 1, 67], sizes: [2, 3, 67, 67]}
        shared-heads: {shape: [2, 2, 1, 33, 16], sizes: [2, 2, 7, 33, 16]}
        channels: {shape: [19, 1, 1], sizes: [2, 19, 43, 41]}
    inputs:
      x: {shape: shape, pattern: varied}
  changing:
    why: An axis may be repeated in one run and kept in the next.
    choices:
      T: [float32, int64]
      layout:
        batch: {shape: [1 + 2 * run, 1], sizes: [1, 4]}
        one-then-full: {shape: [1 + 2 * (run % 2), 4], sizes: [3, 4]}
        growing-sizes: {shape: [3, 1], sizes: [1, 1 + 3 * run], moves: true}
        through-empty: {shape: [1, 3], sizes: [2 * (run != 1), 1], moves: true}
      sizes_form: [constant, fed]
    define: {runs: 3, moves: false}
    require: [not moves or sizes_form == fed]
    inputs:
      x: {shape: shape, pattern: varied}
      sizes: {form: sizes_form}
