# yaml-language-server: $schema=spec.schema.json
format: 2
op: Slice
extends: [strided-slices, moved-strings]
rule: Along each listed axis, the elements from the start up to the end, a step apart. Both are clamped to the axis.
source: https://onnx.ai/onnx/operators/onnx__Slice.html
signatures:
  1: {T: [ieee-floats, integers, bool, string]}
  10: {T: [ieee-floats, integers, bool, string], Tind: [int32, int64]}
  11: {T: [ieee-floats, integers, bool, string], Tind: [int32, int64]}
  13: {T: [numbers, bool, string], Tind: [int32, int64]}
lowest_opset: 7
inputs:
  x: T
  starts: {type: Tind, shape: list, since: 10}
  ends: {type: Tind, shape: list, since: 10}
  axes: {type: Tind, shape: list, optional: true, since: 10}
  steps: {type: Tind, shape: list, optional: true, since: 10}
attributes:
  axes: {type: ints, until: 1}
  ends: {type: ints, required: true, until: 1}
  starts: {type: ints, required: true, until: 1}
outputs: {y: T}
requires:
  there is one end, axis and step for each start: count(starts) == count(ends) == count(listed) and count(listed_steps) == count(starts)
  the axes are among those of x: not anywhere(not -rank(x) <= listed < rank(x))
  no axis is repeated: not anywhere(sort(along)[1:] == sort(along)[:-1])
  no step is 0: not anywhere(listed_steps == 0)
shapes: {y: lengths}
# The "effective" starts, ends and steps of version 13's prose, for every axis of x.
meaning:
  sizes: shape(x)
  listed: axes if present(axes) else range(count(starts))
  listed_steps: steps if present(steps) else 0 * starts + 1
  along: listed % rank(x)
  given_start: scatter(0 * sizes, along, starts, 0)
  given_end: scatter(sizes, along, ends, 0)
  step: scatter(0 * sizes + 1, along, listed_steps, 0)
  last: where(step > 0, sizes, sizes - 1)
  start: minimum(maximum(where(given_start < 0, given_start + sizes, given_start), 0), last)
  end: minimum(maximum(where(given_end < 0, given_end + sizes, given_end), where(step > 0, 0, -1)), last)
  lengths: maximum(-((start - end) // step), 0)
  y: take(reshape(x, [-1]), strided_places(sizes, start, step, lengths), 0)
  starts_before_the_axis: step < 0 and given_start < -sizes and sizes > 0
  open_ended: version == 10 and step < 0 and (given_end == highest(int32) or given_end == highest(int64))
  open_lengths: where(open_ended, -((start + 1) // step), lengths)
  open_slice: take(reshape(x, [-1]), strided_places(sizes, start, step, open_lengths), 0)
corners:
  backward-from-before-the-axis:
    until: 11
    when: anywhere(starts_before_the_axis)
    readings:
      clamped: {why: Version 13 clamps such a start to the first element.}
      numpy:
        why: Before version 13, the prose only refers to numpy, where such a slice is empty.
        any_size: [y]
        holds:
          just that axis is emptied: >
            where(starts_before_the_axis, shape(y) == 0, shape(y) == lengths or shape(y) == open_lengths)
  backward-to-int-max:
    until: 10
    when: anywhere(open_ended)
    readings:
      clamped: {why: An end that is larger than the axis stands for its length.}
      to-the-end:
        why: Version 10 recommends INT_MAX for slicing to the end, and only version 11 adds "when slicing forward".
        any_size: [y]
        holds:
          the slice runs to the first element: >
            not anywhere(shape(y) != open_lengths) and (y == open_slice or isnan(y) and isnan(open_slice))
  negative-axis:
    until: 10
    when: anywhere(listed < 0)
    may_refuse: true
    readings:
      from-the-end: {why: "Only version 11 says that an axis may be negative, and it has no other sense."}
  fewer-starts-than-axes:
    since: 10
    when: absent(axes) and count(starts) < rank(x)
    may_refuse: true
    readings:
      first-axes: {why: "Omitted axes are all those of x, but version 1 takes as many as there are starts."}
examples:
  - {given: {x: [[1, 2, 3, 4], [5, 6, 7, 8]], starts: [1, 0], ends: [2, 3], steps: [1, 2]}, expect: {y: [[5, 7]]}}
  - {given: {x: [1, 2, 3, 4, 5], starts: [9], ends: [lowest(Tind)], steps: [-2]}, expect: {y: [5, 3, 1]}}
  - {given: {x: [1, 2, 3], starts: [-9], ends: [-9], steps: [-1]}, expect: {y: [1]}, reject: {y: [3]}}
  - {version: 1, given: {x: [[1, 2, 3], [4, 5, 6]], starts: [-2], ends: [1000], axes: [1]}, expect: {y: [[2, 3], [5, 6]]}}
families:
  strings: {define: {starts: [1, 0, 1], ends: [3, 2, 3]}}
