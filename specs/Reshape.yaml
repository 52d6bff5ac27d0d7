# yaml-language-server: $schema=spec.schema.json
format: 2
op: Reshape
extends: moved-strings
rule: >-
  The elements of x, in order, in the given sizes. A size of -1 takes what is left. A size of 0 copies that of x, unless
  `allowzero` is set.
source: https://onnx.ai/onnx/operators/onnx__Reshape.html
signatures:
  5: {T: [ieee-floats, integers, bool, string]}
  13: {T: [numbers, bool, string]}
  14: {T: [numbers, bool, string]}
  19: {T: [numbers, bool, narrow-19, string]}
  21: {T: [numbers, bool, narrow-21, string]}
  23: {T: [numbers, bool, narrow-23, string]}
  24: {T: [numbers, bool, narrow-24, string]}
  25: {T: [numbers, bool, narrow-25, string]}
lowest_opset: 7
inputs:
  x: T
  sizes: {type: int64, shape: list}
attributes:
  allowzero: {type: int, default: 0, since: 14}
outputs: {y: T}
requires:
  at most one size is -1, and none is less: sum(sizes == -1)[0] <= 1 and not anywhere(sizes < -1)
  a size that is copied is one that x has: not anywhere(copies and position(sizes) >= rank(x))
  # With `allowzero` the prose calls this invalid. Without it, nothing can be "inferred from the remaining dimensions".
  beside a -1, no size is 0: others > 0 or not anywhere(sizes == -1)
  the number of elements stays the same: prod(result_shape)[0] == elements
shapes: {y: result_shape}
meaning:
  copies: sizes == 0 and (absent(allowzero) or allowzero == 0)
  stated: where(copies, take([*shape(x), 1], position(sizes), 0), sizes)
  elements: prod(shape(x))[0]
  others: prod(abs(stated))[0]
  result_shape: where(stated == -1, elements // maximum(others, 1), stated)
  y: reshape(x, result_shape)
examples:
  - {given: {x: [[1, 2, 3], [4, 5, 6]], sizes: [3, -1]}, expect: {y: [[1, 2], [3, 4], [5, 6]]}}
  - {given: {x: [[1, 2], [3, 4]], sizes: [0, 1, 2]}, expect: {y: [[[1, 2]], [[3, 4]]]}, reject: {y: [[[4, 3]], [[2, 1]]]}}
  - {given: {x: [[], []], sizes: [1, 0], allowzero: 1}, expect: {y: [[]]}}
  - {given: {x: [[7]], sizes: []}, expect: {y: 7}}
families:
  strings: {define: {sizes: [4, -1]}}
  every-dtype:
    why: A copy must keep every bit, in every version.
    choices:
      layout:
        stated: {shape: [3, 4, 5], sizes: [6, 10]}
        inferred: {shape: [3, 20], sizes: [0, -1, 4]}
    inputs:
      x: {shape: shape, pattern: varied}
  sizes:
    why: A 0 copies the size at its own place, and a -1 is worked out after that.
    opsets: [7, 13, 14, newest]
    main_dtypes: [float32]
    choices:
      T: [float32, float16, int64]
      allowzero: [null, 0, 1]
      layout:
        same: {shape: [2, 3, 4], sizes: [2, 3, 4]}
        reversed: {shape: [2, 3, 4], sizes: [4, 3, 2]}
        merged: {shape: [2, 3, 4], sizes: [24]}
        divided: {shape: [24], sizes: [2, 3, 4]}
        with-ones: {shape: [2, 1, 6], sizes: [1, 4, 1, 3, 1]}
        rank8: {shape: [6, 8], sizes: [2, 1, 3, 2, 1, 2, 2, 1]}
        infer-all: {shape: [2, 3, 4], sizes: [-1]}
        infer-first: {shape: [2, 3, 4], sizes: [-1, 3]}
        infer-middle: {shape: [2, 3, 4], sizes: [3, -1, 4]}
        infer-last: {shape: [2, 3, 4], sizes: [4, -1]}
        infer-one: {shape: [2, 3], sizes: [3, -1, 2]}
        copy-first: {shape: [2, 3, 4], sizes: [0, 12]}
        copy-middle: {shape: [2, 3, 4], sizes: [4, 0, 2]}
        copy-last: {shape: [2, 3, 4], sizes: [3, 2, 0]}
        copy-all: {shape: [2, 3, 4], sizes: [0, 0, 0]}
        copy-to-lower-rank: {shape: [2, 3, 4], sizes: [8, 0]}
        copy-to-higher-rank: {shape: [2, 3, 4], sizes: [2, 0, 2, 2]}
        copy-then-infer: {shape: [2, 3, 4], sizes: [0, 0, -1, 2]}
        infer-then-copy: {shape: [2, 3, 4], sizes: [-1, 0]}
        to-scalar: {shape: [1, 1], sizes: []}
        from-scalar: {shape: [], sizes: [1, -1]}
        scalar: {shape: [], sizes: []}
      x_form: [fed, constant]
      sizes_form: [constant, fed, node]
    require:
      - absent(allowzero) or allowzero == 0 or sizes != 0
      - version >= 13 or sizes_form != node  # a Constant holds integers only from opset 9
    inputs:
      x: {shape: shape, pattern: varied, form: x_form}
      sizes: {form: sizes_form}
  empty:
    why: Only on an empty tensor are both meanings of a 0 valid, and then the shape alone tells them apart.
    crossed: [allowzero]
    choices:
      T: [float32, int64]
      allowzero: [null, 0, 1]
      layout:
        two-zeros: {shape: [0, 3, 2], sizes: [0, 0, 5]}
        zeros-last: {shape: [2, 3, 0], sizes: [5, 0, 0]}
        all-zeros: {shape: [2, 0, 3], sizes: [0, 0, 0]}
        zero-kept: {shape: [0, 3, 4], sizes: [0, 7]}
        zero-moved: {shape: [0, 3, 4], sizes: [3, 4, 0], needs: 1}
        zero-past-the-rank: {shape: [0], sizes: [2, 3, 0], needs: 1}
        infer-zero: {shape: [0, 3, 4], sizes: [6, -1]}
        copy-and-infer-zero: {shape: [2, 0, 4], sizes: [0, -1], needs: 0}
      sizes_form: [constant, fed]
    require: [absent(needs) or needs == (allowzero if present(allowzero) else 0)]
    inputs:
      x: {shape: shape}
      sizes: {form: sizes_form}
  between-ops:
    why: Optimisers drop a Reshape that seems to change nothing, and let its output share the buffer of its input.
    opsets: [13, newest]
    choices:
      T: [float32, float16]
      layout:
        same: {shape: [3, 3], sizes: [0, -1]}
        same-rank: {shape: [2, 3], sizes: [3, -1]}
        leading-one: {shape: [2, 3], sizes: [1, 2, 3]}
        heads: {shape: [2, 19, 96], sizes: [0, 0, 3, -1]}
        long: {shape: [257, 259], sizes: [259, -1]}
    before: [{op: Abs}]
    after: [{op: Neg}]
    inputs:
      x: {shape: shape}
  changing:
    why: A 0 and a -1 follow the input of each run.
    opsets: [13, 14, newest]
    choices:
      T: [float32, int64]
      allowzero: [null, 1]
      layout:
        batch-inferred: {shape: [1 + 2 * run, 3, 4], sizes: [-1, 6]}
        batch-copied: {shape: [1 + 2 * run, 3, 4], sizes: [0, 12]}
        heads: {shape: [3 - run, 1 + 3 * run, 6], sizes: [0, 0, 2, -1]}
        trading-places: {shape: [2**run, 2**(2 - run), 3], sizes: [0, -1]}
        through-empty: {shape: [4 * (run != 1), 3], sizes: [-1, 2]}
      sizes_form: [constant, fed]
    define: {runs: 3}
    require: [absent(allowzero) or sizes != 0]
    inputs:
      x: {shape: shape, pattern: varied}
      sizes: {form: sizes_form}
  changing-sizes:
    why: Sizes that are fed may differ from run to run, while the input's stay the same.
    opsets: [7, 14, newest]
    choices:
      T: [float32, int64]
      sizes: {stated: [2**run, 12 // 2**run], inferred: [-1, 2 + run], copied-once: [2 * run, -1]}
    define: {runs: 3}
    inputs:
      x: {shape: [3, 4], pattern: varied}
      sizes: {form: fed}
