# yaml-language-server: $schema=spec.schema.json
format: 2
op: TensorScatter
rule: The cache, with each sample's update written along the axis from that sample's write index on.
source: https://onnx.ai/onnx/operators/onnx__TensorScatter.html
signatures:
  24: {T: [numbers, bool, narrow-24]}
inputs:
  cache: T
  update: T
  write_indices: {type: int64, optional: true}
attributes:
  axis: {type: int, default: -2}
  mode: {type: string, default: "'linear'"}
outputs: {y: T}
requires:
  the axis is one of those of the cache, and not the batch's: -rank(cache) < axis < rank(cache) and axis != 0
  the mode is linear or circular: mode == 'linear' or mode == 'circular'
  the update differs from the cache only in being no longer along the axis: >
    rank(update) == rank(cache) and written <= room and not anywhere(axes != along and shape(update) != shape(cache))
  there is one write index for each sample: >
    absent(write_indices) or rank(write_indices) == 1 and shape(write_indices)[0] == shape(cache)[0]
shapes: {y: shape(cache)}
meaning:
  axes: range(rank(cache))
  along: axis % rank(cache)
  room: shape(cache)[along]
  written: shape(update)[along]
  first: reshape(write_indices, where(axes == 0, shape(cache), 1)) if present(write_indices) else 0
  places: first + reshape(range(written), where(axes == along, written, 1))
  y: scatter(cache, places % room if mode == 'circular' else places, update, along)
corners:
  outside-the-cache:
    when: mode == 'linear' and anywhere(first < 0 or first + written > room)
    may_refuse: true
    readings:
      undefined: {why: The linear mode requires that the update fits into the cache., undefined: true}
  negative-index:
    when: mode == 'circular' and anywhere(first < 0)
    may_refuse: true
    readings:
      from-the-end: {why: "The prose does not mention it, and the modulo of its Python is never negative."}
examples:
  - given: {cache: [[1, 2, 3], [4, 5, 6]], update: [[7, 8], [9, 0]], write_indices: [1, 0], axis: 1}
    expect: {y: [[1, 7, 8], [9, 0, 6]]}
  - given: {cache: [[[1], [2], [3]]], update: [[[7], [8]]], write_indices: [5], mode: "'circular'"}
    expect: {y: [[[8], [2], [7]]]}
families:
  every-dtype:
    why: A copy must keep every bit.
    choices:
      mode: {default: null, circular: "'circular'"}
    define: {write_indices: [3, 1]}
    inputs:
      cache: {shape: [2, 5, 7], pattern: varied}
      update: {shape: [2, 2, 7], pattern: varied}
      write_indices: {form: fed}
  axes:
    why: Each sample has its own index, whatever axes lie between, and in the circular mode only that index wraps.
    crossed: [mode]
    choices:
      T: [float32, float16]
      mode: {default: null, linear: "'linear'", circular: "'circular'"}
      axis: [null, 1, 2, 3, -1, -2, -3]
      dimensions: {rank2: 2, rank3: 3, rank4: 4}
      others: {unequal: 2 + range(dimensions) % 3, square: 0 * range(dimensions) + room, larger: 0 * range(dimensions) + room + 1}
      written: {one-token: 1, some-tokens: 3, whole-cache: room}
      write_indices:
        default: null
        each-its-own: (sample + 1) % (room - written + 1)
        at-the-end: 0 * sample + room - written
        wrapping: room - 1 + sample
        many-turns: 2**32 + 7 * sample
      index_form: [constant, fed]
    define:
      room: 5
      sample: range(others[0])
      on_axis: range(dimensions) == (axis if present(axis) else -2) % dimensions
    require:
      - -dimensions < (axis if present(axis) else -2) < dimensions
      - absent(write_indices) or present(mode) and mode == 'circular' or write_indices + written <= room
    inputs:
      cache: {shape: "where(on_axis, room, others)", pattern: varied}
      update: {shape: "where(on_axis, written, others)", pattern: varied}
      write_indices: {form: index_form}
  sizes:
    why: A runtime may write in place, and must neither change its input nor keep an earlier run's tokens.
    choices:
      T: [float32, float16]
      mode: {default: null, circular: "'circular'"}
      layout:
        large: {room: 259, written: 67, features: 33, write_indices: [192, 3]}
        nothing-written: {written: 0, write_indices: [1, 2]}
        decoding: {written: 1, write_indices: [run, 2 * run], runs: 3}
        dynamic: {written: 3 - run, write_indices: [run, 0], runs: 3}
      cache_form: [constant, fed]
    define: {room: 5, features: 4}
    inputs:
      cache: {shape: [2, 3, room, features], pattern: varied, form: cache_form}
      update: {shape: [2, 3, written, features], pattern: varied}
      write_indices: {form: fed}
