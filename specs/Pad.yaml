# yaml-language-server: $schema=spec.schema.json
format: 2
op: Pad
extends: [paddings, moved-strings]
rule: x with elements added, or removed, at both ends of its axes. The mode says what the added ones are.
source: https://onnx.ai/onnx/operators/onnx__Pad.html
signatures:
  2: {T: [ieee-floats]}
  11: {T: [ieee-floats, integers]}
  13: {T: [numbers, bool, string]}
  18: {T: [numbers, bool, string], Tind: [int32, int64]}
  19: {T: [numbers, bool, string], Tind: [int32, int64]}
  21: {T: [numbers, bool, narrow-21, string], Tind: [int32, int64]}
  23: {T: [numbers, bool, narrow-23, string], Tind: [int32, int64]}
  24: {T: [numbers, bool, narrow-24, string], Tind: [int32, int64]}
  25: {T: [numbers, bool, narrow-25, string], Tind: [int32, int64]}
lowest_opset: 7
inputs:
  x: T
  pads: {type: int64, shape: list, since: 11}
  value: {type: T, shape: [], optional: true, since: 11}
  axes: {type: Tind, shape: list, optional: true, since: 18}
attributes:
  mode: {type: string, default: "'constant'"}
  pads: {type: ints, required: true, until: 2}
  value: {type: float, default: 0, until: 2}
outputs: {y: T}
requires:
  the mode is constant, reflect or edge, or wrap from version 19: >
    mode == 'constant' or mode == 'reflect' or mode == 'edge' or mode == 'wrap' and version >= 19
  the axes are among those of x: not anywhere(not -rank(x) <= listed < rank(x))
  no axis is repeated: not anywhere(sort(along)[1:] == sort(along)[:-1])
  there are two pads for each axis: count(pads) == 2 * count(listed)
  no size is negative: not anywhere(lengths < 0)
  an empty axis has no element to repeat: mode == 'constant' or not anywhere(sizes == 0 and lengths > 0)
shapes: {y: lengths}
meaning:
  sizes: shape(x)
  listed: axes if present(axes) else range(rank(x))
  along: listed % rank(x)
  before: scatter(0 * sizes, along, pads[:count(listed)], 0)
  after: scatter(0 * sizes, along, pads[count(listed):], 0)
  lengths: before + sizes + after
  places: padded_places(sizes, before, after, mode)
  y: take(concat(reshape(x, [-1]), reshape(value if present(value) else 0, [1]), 0), places, 0)
  kept: sizes + minimum(before, 0) + minimum(after, 0)
  added: maximum(before, after)
  kept_places: reshape(strided_places(sizes, maximum(-before, 0), 0 * sizes + 1, kept), [-1])
corners:
  removed-and-added:
    when: mode != 'constant' and anywhere(added > 0 and kept < sizes) and not anywhere(kept < 1)
    consistent: true
    readings:
      added-first: {why: The prose does not say whether elements are added or removed first.}
      removed-first:
        why: The prose does not say whether elements are added or removed first.
        set: {places: "take(kept_places, padded_places(kept, maximum(before, 0), maximum(after, 0), mode), 0)"}
  removed-past-the-axis:
    when: mode == 'constant' and anywhere(kept < 0)
    may_refuse: true
    readings:
      added-first: {why: "If elements are removed first, there are too few of them."}
  nothing-left-to-repeat:
    when: mode != 'constant' and anywhere(kept < 1 and lengths > 0)
    may_refuse: true
    readings:
      undefined: {why: "If elements are removed first, none is left to repeat.", undefined: true}
  reflected-past-the-axis:
    when: mode == 'reflect' and anywhere(added >= maximum(kept, 1))
    may_refuse: true
    readings:
      repeated:
        why: numpy.pad reflects again, as does the example of versions 11 to 18. Later versions withdraw that example.
  no-zero:
    since: 24
    when: T == float8_e8m0fnu and mode == 'constant' and absent(value) and places == prod(sizes)[0]
    may_refuse: true
    readings:
      undefined: {why: "The default constant is 0, which this dtype does not have.", undefined: true}
examples:
  - {given: {x: [[1, 2], [3, 4]], pads: [0, 1, -1, 0], value: 9}, expect: {y: [[9, 1, 2]]}}
  - {given: {x: [[1, 2, 3]], pads: [2, 1], axes: [-1], mode: "'reflect'"}, expect: {y: [[3, 2, 1, 2, 3, 2]]}}
  - {given: {x: [1, 2, 3], pads: [2, 1], mode: "'edge'"}, expect: {y: [1, 1, 1, 2, 3, 3]}}
  - {given: {x: [1, 2, 3], pads: [4, 1], mode: "'wrap'"}, expect: {y: [3, 1, 2, 3, 1, 2, 3, 1]}}
  - {given: {x: [1, 2, 3, 4], pads: [-1, 1], mode: "'wrap'"}, expect: {y: [2, 3, 4, 1]}}
  - {given: {x: [1, 2, 3, 4], pads: [-1, 1], mode: "'wrap'"}, expect: {y: [2, 3, 4, 2]}}
  - {version: 2, given: {x: [1], pads: [1, 0], value: 0.5}, expect: {y: [0.5, 1]}, reject: {y: [0, 0.5]}}
families:
  strings:
    choices:
      mode: [constant, reflect, edge]
      filler: {default: {value: null}, filled: {value: text('pad')}}
    define: {pads: [1, 0, 2, 0, 1, 1]}
