# yaml-language-server: $schema=spec.schema.json
format: 2
op: StringConcat
rule: Each string of the first input, followed by that of the second. The inputs broadcast.
source: https://onnx.ai/onnx/operators/onnx__StringConcat.html
signatures:
  20: {T: [string]}
inputs: {a: T, b: T}
outputs: {y: T}
requires:
  the inputs broadcast: count(result_shape) >= 0
shapes: {y: result_shape}
meaning:
  result_shape: broadcast_shapes(shape(a), shape(b))
  y: joined(a, b)
examples:
  - {given: {a: [[ab], [""]], b: [c, " d"]}, expect: {y: [[abc, ab d], [c, " d"]]}, reject: {y: [[cab, abd], ["", d]]}}
families:
  shapes:
    why: Each kind of broadcast has a loop of its own, and a constant may be folded.
    crossed: [layout]
    choices:
      layout:
        scalars: {first: [], second: []}
        same: {first: [3, 5], second: [3, 5]}
        square: {first: [4, 4], second: [4]}
        scalar-first: {first: [], second: [7]}
        scalar-second: {first: [2, 3], second: []}
        one-first: {first: [1], second: [2, 3]}
        column: {first: [3, 4], second: [3, 1]}
        both-ways: {first: [3, 1], second: [1, 5]}
        interleaved: {first: [2, 1, 3, 1], second: [4, 1, 2]}
        empty: {first: [0, 3], second: [3]}
        empty-by-one: {first: [2, 1], second: [2, 0]}
        long: {first: [4099], second: [4099]}
      first_form: [fed, constant]
      second_form: [fed, constant]
    inputs:
      a: {shape: first, form: first_form}
      b: {shape: second, form: second_form}
  edges:
    why: Empty, long and multi-byte strings, and those that hold a NUL, each before and after every other.
    choices:
      second_form: [fed, constant, node]
    inputs:
      a: {shape: [21, 1], values: [edges(T)]}
      b: {values: [edges(T)], form: second_form}
  reruns:
    why: A kernel that appends may find the last run's strings in its output.
    choices:
      sizes: {static: [2, 3], dynamic: [3 - run, 3]}
    define: {runs: 3}
    inputs:
      a: {shape: sizes}
      b: {shape: [3]}
