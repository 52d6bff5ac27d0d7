# `starts`, `ends`, `axes` and `steps` cut a block out of `x`. Steps exist from version 10, and negative axes from 11.
families:
  every-dtype:
    why: A copy must keep every bit, in every version and with either type of index.
    crossed: [version]
    define: {starts: [1, 2], ends: [-1, 19]}
    inputs:
      x: {shape: [5, 21], pattern: varied}
  clamping: &clamping
    why: A start and an end are clamped differently, and differently again when the step is negative.
    opsets: [newest]
    strength: 3
    choices: &clamping-choices
      T: [float32]
      starts:
        from-0: 0
        from-1: 1
        from-last: length - 1
        from-size: length
        from-minus1: -1
        from-minus-size: -length
        from-before: -length - 1
        from-max: highest(index_type)
        from-min: lowest(index_type)
      ends:
        to-0: 0
        to-2: 2
        to-size: length
        to-minus1: -1
        to-minus-size: -length
        to-before: -length - 1
        to-max32: highest(int32)
        to-max: highest(index_type)
        to-min: lowest(index_type)
      steps: [[1], [-1], [2], [-3]]
      index_form: [constant, fed]
    define: {length: 5, axes: [1], index_type: Tind if version > 1 else int64}
    inputs: &with-forms
      x: {shape: [2, length], pattern: varied}
      starts: {form: index_form}
      ends: {form: index_form}
      axes: {form: index_form}
      steps: {form: index_form}
  older-clamping:
    <<: *clamping
    opsets: [7, 10, 11]
    strength: 2
    crossed: [version]
    choices: {<<: *clamping-choices, steps: [null, [-1], [2]]}
  axes:
    why: The lists name some of the axes, in any order, and kernels merge the inner axes that stay whole.
    opsets: [7, 11, newest]
    crossed: [version]
    choices:
      T: [float32, uint8, int64]
      layout:
        vector: {dimensions: 1}
        all-unnamed: {dimensions: 3}
        leading-unnamed: {dimensions: 3, listed: 2}
        all-named: {dimensions: 3, axes: [0, 1, 2]}
        backwards: {dimensions: 3, axes: [2, 1, 0]}
        first: {dimensions: 3, axes: [0]}
        middle: {dimensions: 3, axes: [1]}
        last: {dimensions: 3, axes: [-1]}
        rotated: {dimensions: 4, axes: [3, 0, 1]}
        either-sign: {dimensions: 4, axes: [-1, 1]}
        from-the-end: {dimensions: 4, axes: [-4, -2]}
        rank6: {dimensions: 6, axes: [4, 1, 2]}
      sizes:
        unequal: where(cut, 4 + range(dimensions) % 3, 2 + range(dimensions) % 2)
        square: 0 * range(dimensions) + (4 if dimensions < 5 else 3)
        ones-beside: where(cut, 5, 1)
      span:
        inner: {starts: 1 + item % 2, ends: 0 * item - 1 + 100 * (item % 2)}
        whole: {starts: 0 * item, ends: 0 * item + 2**31 - 1}
        one-each: {starts: item, ends: item + 1}
        unit-steps: {starts: item, ends: 3 + item, steps: 0 * item + 1}
        strided: {starts: item % 2, ends: 0 * item + 100, steps: 2 + item % 2}
        whole-strided: {starts: 0 * item, ends: 0 * item + 2**31 - 1, steps: 0 * item + 2}
        reversed: {starts: 0 * item - 1, ends: 0 * item - 2**31, steps: 0 * item - 1}
        both-ways: {starts: "where(item == 1, 1, -1)", ends: "where(item == 1, 100, 0)", steps: "where(item == 1, 1, -2)"}
      forms:
        default: {}
        fed-ends: {end_form: fed}
        fed-lists: {end_form: fed, list_form: fed}
        nodes: {end_form: node, list_form: node}
    define:
      end_form: constant
      list_form: constant
      listed: count(axes) if present(axes) else dimensions
      item: range(listed)
      cut: scatter(0 * range(dimensions), axes % dimensions if present(axes) else item, 1, 0) == 1
    require: [version >= 11 or absent(axes) or axes >= 0, version > 1 or end_form == constant]
    inputs:
      x: {shape: sizes, pattern: varied}
      starts: {form: list_form}
      ends: {form: end_form}
      axes: {form: list_form}
      steps: {form: list_form}
  long-steps:
    why: A step that is longer than the axis takes one element, and adding it to an index or negating it overflows.
    opsets: [10, newest]
    choices:
      T: [float32]
      axes: [[0], [1]]
      steps:
        step-size: length
        step-minus-size: -length
        step-max32: highest(int32)
        step-2p32: 2**32 + 1
        step-max: highest(Tind)
        step-min: lowest(Tind)
      index_form: [constant, fed]
    define: {length: 5, starts: [1], ends: highest(Tind) if steps > 0 else lowest(Tind)}
    inputs: {<<: *with-forms, x: {shape: [length, length], pattern: varied}}
  wide-indices:
    why: An index past 2^32 lies beyond the axis, but inside it once it is cut to 32 bits.
    choices:
      T: [float32]
      Tind: [int32, int64]
      span:
        far-end: {starts: [1], ends: [2**32 + 2]}
        far-start: {starts: [2**32 + 1], ends: [4]}
        far-before: {starts: [2 - 2**32], ends: [4]}
    inputs:
      x: {shape: [5], pattern: varied}
  blocks:
    why: Kernels copy long rows at once, step by the element's width, and split large blocks among threads.
    opsets: [newest]
    choices:
      T: [uint8, float16, float32, int64]
      layout:
        long-vector: {shape: [2**16 + 67], starts: [2**16 - 3], ends: [-1]}
        rows: {shape: [131, 259], starts: [1, 1], ends: [-1, -1]}
        every-other: {shape: [1, 3, 34, 66], starts: [1, 0], ends: [99, 99], axes: [2, 3], steps: [2, 2]}
        channels: {shape: [2, 35, 5, 7], starts: [16], ends: [33], axes: [1]}
        mirrored: {shape: [3, 1031], starts: [-1], ends: [-9999], axes: [-1], steps: [-1]}
    require: [Tind == int64]
    inputs:
      x: {shape: shape, pattern: varied}
  changing:
    why: Empty axes stay empty in either direction, and a negative index counts from the end of this run's axis.
    opsets: [7, 11, newest]
    choices:
      T: [float32, int64]
      layout:
        empty-axis: {length: 0}
        empty-beside: {beside: 0}
        single: {length: 1}
        dynamic: {length: 2 + 5 * (run % 2), runs: 3}
        moving-start: {offset: run, runs: 3}
      direction:
        forward: {starts: offset - 3, ends: 100}
        backward: {starts: -1 - offset, ends: -100, steps: -1}
      index_form: [constant, fed]
    define: {length: 4, beside: 2, offset: 0, runs: 1, axes: [1]}
    require: [offset == 0 or index_form == fed and version > 1]
    inputs: {<<: *with-forms, x: {shape: [beside, length], pattern: varied}}
  nearly-whole:
    why: Optimisers drop a slice that keeps everything, but only if another op follows it. These almost do.
    opsets: [7, 10, newest]
    crossed: [version, span]
    strength: 1
    choices:
      T: [float32]
      Tind: [int64]
      span:
        everything: {}
        no-axes: {starts: [], ends: [], axes: []}
        all-but-last: {ends: [2**63 - 1, -1]}
        all-but-first: {starts: [0, 1]}
        stepped: {steps: [1, 2]}
        turned: {starts: [0, -1], ends: [2**63 - 1, -2**63], steps: [1, -1]}
        to-the-first-size: {ends: [3, 3]}
        swapped-sizes: {ends: [3, 5], axes: [1, 0]}
    define: {starts: [0, 0], ends: [2**63 - 1, 2**63 - 1]}
    require: [version > 1 or count(starts) > 0]
    inputs:
      x: {shape: [3, 5], pattern: positive}
    after: [{op: Relu}]
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [newest]
    crossed: [layout, span]
    strength: 1
    choices:
      T: [float32]
      layout:
        last: {shape: [3, 1031], axes: [-1]}
        first: {shape: [1031, 3], axes: [0]}
        middle: {shape: [2, 9, 259], axes: [1]}
      span:
        inner: {starts: [2], ends: [-2]}
        every-other: {starts: [1], ends: [9999], steps: [2]}
        every-third: {starts: [2], ends: [-1], steps: [3]}
        backwards: {starts: [-2], ends: [0], steps: [-1]}
        backwards-strided: {starts: [-1], ends: [-9999], steps: [-3]}
    inputs:
      x: {shape: shape}
