# yaml-language-server: $schema=spec.schema.json
format: 2
op: ConcatFromSequence
extends: sequence-items
rule: The items joined along the axis, which with new_axis is a new one.
source: https://onnx.ai/onnx/operators/onnx__ConcatFromSequence.html
inputs: {sequence: T}
attributes:
  axis: {type: int, required: true}
  new_axis: {type: int, default: 0}
outputs: {y: T}
routine: join
examples:
  - graph: |
      (float[2] a, float[2] b) => (y) { s = SequenceConstruct (a, b)  y = ConcatFromSequence <axis = -1, new_axis = 1> (s) }
    given: {a: [1, 2], b: [3, 4]}
    expect: {y: [[1, 3], [2, 4]]}
families:
  every-dtype:
    define: {axis: 0}
    graph: (y) { s = SequenceConstruct (a, b, c)  y = ConcatFromSequence (s) }
  axes:
    why: A negative axis counts from the end of the output, which with new_axis has one more.
    crossed: [axis, new_axis]
    choices:
      T: [float32]
      axis: [0, 1, 2, 3, -1, -2, -3, -4]
      new_axis: [null, 0, 1]
      sizes: {scalars: [], vectors: [3], unequal: [2, 3, 4], square: [3, 3, 3], empty: [2, 0]}
      listed: {one: "'a'", three: "'a, b, a'"}
    define:
      stacked: present(new_axis) and new_axis == 1
      axes: count(sizes) + (1 if stacked else 0)
    require: [-axes <= axis < axes]
    inputs:
      a: {shape: sizes}
      b: {shape: "sizes if stacked else sizes + (range(axes) == axis % axes)"}
    graph: (y) { s = SequenceConstruct ($listed)  y = ConcatFromSequence (s) }
  sizes:
    why: An item may be empty, long, or of another size on each run.
    crossed: [layout]
    choices:
      T: [float32, uint8]
      layout:
        first-empty: {first: [2, 0], second: [2, 3]}
        last-empty: {first: [2, 3], second: [2, 0]}
        long-rows: {first: [2, 4099], second: [2, 1031]}
        changing: {first: [2, 1 + run], second: [2, 5 - 2 * run], runs: 3}
    define: {axis: 1}
    inputs:
      a: {shape: first, pattern: varied}
      b: {shape: second, pattern: varied}
    graph: (y) { s = SequenceConstruct (a, b)  y = ConcatFromSequence (s) }
