# yaml-language-server: $schema=spec.schema.json
format: 2
op: Trilu
rule: Each matrix keeps its elements on and above the diagonal k, or on and below it. The others become 0.
source: https://onnx.ai/onnx/operators/onnx__Trilu.html
signatures:
  14: {T: [numbers, bool]}
inputs:
  x: T
  k: {type: int64, shape: [], optional: true}
attributes:
  upper: {type: int, default: 1}
outputs: {y: T}
requires:
  x is a matrix, or a batch of them: rank(x) >= 2
  k is one number: absent(k) or prod(shape(k))[0] == 1
shapes: {y: shape(x)}
meaning:
  diagonal: grid(shape(x)[-2:], 1) - grid(shape(x)[-2:], 0)
  border: reshape(k, []) if present(k) else 0
  y: where(diagonal >= border if upper != 0 else diagonal <= border, x, 0)
examples:
  - {given: {x: [[1, 2, 3], [nan, 5, 6]]}, expect: {y: [[1, 2, 3], [0, 5, 6]]}}
  - {given: {x: [[1, 2, 3], [4, 5, 6]], k: 1, upper: 0}, expect: {y: [[1, 2, 0], [4, 5, 6]]}}
  - {given: {x: [[1, 2], [3, 4], [5, 6]], k: -1}, expect: {y: [[1, 2], [3, 4], [0, 6]]}}
families:
  every-dtype:
    why: A copy must keep every bit.
    choices:
      upper: [null, 0]
    inputs:
      x: {shape: [2, 7, 9], pattern: varied}
  diagonals:
    why: The diagonal may leave a wide or a tall matrix on any side, and adding a row to an extreme k overflows.
    crossed: [upper]
    choices:
      T: [float32]
      upper: [null, 0, 1]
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
      batch: {alone: [], batched: [3], twice-batched: [2, 1, 2]}
      k_form: [constant, fed, node]
    inputs:
      x: {shape: [batch, rows, columns], pattern: positive}
      k: {form: k_form}
  masks:
    why: Multiplying by a mask makes NaN of an infinity that should be dropped.
    choices:
      T: [floats]
      upper: [null, 0]
    inputs:
      x: {shape: [5, 6], fill: "where(value < -0.5, nan, where(value < 0.5, -inf, inf))"}
  sizes:
    why: Long rows are split among threads, and shapes and k may be empty or change.
    choices:
      T: [float32, int64, bool]
      upper: [null, 0]
      layout:
        large: {sizes: [259, 131], k: -67}
        many-matrices: {sizes: [67, 17, 19], k: 2}
        no-matrices: {sizes: [0, 2, 3]}
        no-rows: {sizes: [2, 0, 3], k: 1}
        no-columns: {sizes: [3, 0]}
        dynamic: {sizes: [2 + run, 7 - 2 * run], runs: 3}
        moving-k: {sizes: [4, 5], k: 1 - run, runs: 3}
    inputs:
      x: {shape: sizes, pattern: varied}
      k: {form: fed}
