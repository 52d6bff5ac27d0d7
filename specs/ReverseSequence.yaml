# yaml-language-server: $schema=spec.schema.json
format: 2
op: ReverseSequence
extends: moved-strings
rule: Each sequence of the batch has its first elements reversed, as many as its length says. The others stay.
source: https://onnx.ai/onnx/operators/onnx__ReverseSequence.html
signatures:
  10: {T: [ieee-floats, integers, bool, string]}
  28: {T: [numbers, bool, string]}
inputs: {x: T, lengths: int64}
attributes:
  batch_axis: {type: int, default: 1}
  time_axis: {type: int, default: 0}
outputs: {y: T}
requires:
  x has a batch axis and a time axis: rank(x) >= 2
  one of the two axes is 0 and the other 1: 0 <= batch_axis <= 1 and time_axis == 1 - batch_axis
  there is one length for each sequence: rank(lengths) == 1 and shape(lengths)[0] == shape(x)[batch_axis]
shapes: {y: shape(x)}
meaning:
  leading: shape(x)[:2]
  time: grid(leading, time_axis)
  sequence: grid(leading, batch_axis)
  length: take(lengths, sequence, 0)
  source_time: where(time < length, length - 1 - time, time)
  source_row: source_time * flat_strides(leading)[time_axis] + sequence * flat_strides(leading)[batch_axis]
  y: take(reshape(x, [leading[0] * leading[1], *shape(x)[2:]]), source_row, 0)
corners:
  length-out-of-range:
    when: anywhere(not 0 <= lengths <= leading[time_axis])
    may_refuse: true
    readings:
      undefined: {why: The time axis has no such number of first elements., undefined: true}
examples:
  - {given: {x: [[1, 2], [3, 4], [5, 6]], lengths: [3, 2]}, expect: {y: [[5, 4], [3, 2], [1, 6]]}}
  - {given: {x: [[1, 2, 3], [4, 5, 6]], lengths: [2, 0], batch_axis: 0, time_axis: 1}, expect: {y: [[2, 1, 3], [4, 5, 6]]}}
families:
  strings:
    inputs:
      lengths: {fill: [3, 2]}
  every-dtype:
    why: A copy must keep every bit, in every version.
    crossed: [version]
    define: {lengths: [5, 2, 4]}
    inputs:
      x: {shape: [5, 3, 7], pattern: varied}
      lengths: {form: fed}
  lengths:
    why: A length may be 0, 1, odd, even or the whole axis, and the two axes can be swapped unseen in a square tensor.
    crossed: [order]
    choices:
      T: [float32, int64]
      order:
        default: {}
        time-first: {batch_axis: 1, time_axis: 0}
        batch-first: {batch_axis: 0, time_axis: 1}
      leading:
        square: {batch: 5, steps: 5}
        longer: {batch: 3, steps: 6}
        shorter: {batch: 7, steps: 4}
        one-step: {batch: 2, steps: 1}
      inner: {numbers-only: [], vectors: [3], matrices: [2, 3]}
      lengths:
        full: 0 * range(batch) + steps
        uneven: steps - range(batch) % steps
        some-empty: (range(batch) * 3) % (steps + 1)
      length_form: [constant, fed]
    inputs: &batch
      x: {shape: "[*([batch, steps] if present(time_axis) and time_axis == 1 else [steps, batch]), *inner]", pattern: varied}
      lengths: {form: length_form}
  sizes:
    why: Long sequences are split among threads, and shapes and lengths may be empty or change.
    opsets: [10]
    choices:
      T: [float32, uint8]
      order:
        default: {}
        batch-first: {batch_axis: 0, time_axis: 1}
      layout:
        long: {batch: 3, steps: 2**12 + 3, inner: []}
        wide: {batch: 17, steps: 33, inner: [67]}
        no-sequences: {batch: 0, steps: 3, inner: [2]}
        no-features: {batch: 2, steps: 3, inner: [0]}
        dynamic: {batch: 1 + run, steps: 7 - 2 * run, inner: [2], runs: 3}
    define: {lengths: steps - range(batch) % steps, length_form: fed}
    inputs: *batch
