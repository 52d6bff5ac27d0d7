# yaml-language-server: $schema=spec.schema.json
format: 2
op: EyeLike
rule: A matrix of the shape of x, with ones on the diagonal k and zeros elsewhere.
source: https://onnx.ai/onnx/operators/onnx__EyeLike.html
signatures:
  9: {T1: [ieee-floats, integers, bool], T2: [ieee-floats, integers, bool]}
  22: {T1: [numbers, bool], T2: [numbers, bool]}
inputs: {x: T1}
attributes:
  dtype: {type: dtype, of: T2, default: T1}
  k: {type: int, default: 0}
outputs: {y: T2}
requires:
  x is a matrix: rank(x) == 2
shapes: {y: shape(x)}
meaning:
  y: where(grid(shape(x), 1) - grid(shape(x), 0) == k, 1, 0)
examples:
  - {given: {x: [[nan, 7, 7], [7, 7, inf]], k: 1}, expect: {y: [[0, 1, 0], [0, 0, 1]]}}
  - {given: {x: [[7, 7], [7, 7], [7, 7]], k: -1}, expect: {y: [[0, 0], [1, 0], [0, 1]]}}
families:
  every-dtype:
    why: Only the shape of x is read, and the output has its dtype unless another is named.
    crossed: [version]
    inputs:
      x: {shape: [3, 5], pattern: varied}
  own-dtype-named:
    why: Naming the dtype of x is the same as naming none.
    opsets: [newest]
    define: {dtype: T2}
    require: [T1 == T2]
    inputs:
      x: {shape: [4, 3], pattern: varied}
  diagonals:
    why: The diagonal may leave a wide or a tall matrix on any side, and adding a row to an extreme k overflows.
    choices:
      T1: [float32, int64]
      T2: [float32, int64]
      dtype: {default: null, named: T2}
      k:
        default: null
        main: 0
        first-above: 1
        first-below: -1
        last-above: columns - 1
        last-below: 1 - rows
        past-above: columns
        past-below: -rows
        past-2p32: 2**32 + 1
        greatest: highest(int64)
        least: lowest(int64)
      matrix:
        square: {rows: 4, columns: 4}
        wide: {rows: 3, columns: 6}
        tall: {rows: 6, columns: 3}
        one-row: {rows: 1, columns: 5}
    inputs:
      x: {shape: [rows, columns], pattern: with_nan}
  sizes:
    why: A large matrix is filled by several threads, and shapes may be empty or change.
    choices:
      T1: [float32]
      T2: [float32]
      k: [null, -2]
      layout:
        large: {sizes: [259, 131]}
        no-rows: {sizes: [0, 3]}
        no-columns: {sizes: [3, 0]}
        dynamic: {sizes: [2 + run, 7 - 2 * run], runs: 3}
    inputs:
      x: {shape: sizes}
