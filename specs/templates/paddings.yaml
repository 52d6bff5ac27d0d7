# `pads` widen or narrow `x`. `axes` exist from version 18, and the mode `wrap` from 19.
families:
  every-dtype:
    why: A copy must keep every bit, and so must the constant.
    crossed: [version]
    define: {pads: [1, 2, 0, 3], value: 1.5 if version < 11 else highest(T), axes: "[0, 1] if version >= 18 and Tind == int32 else unlisted", unlisted: null}
    inputs:
      x: {shape: [3, 19], pattern: varied}
      axes: {form: fed}
  modes:
    why: Each mode has a kernel for each width of element, and only `constant` reads the constant.
    opsets: [7, 11, 13, 19, newest]
    choices:
      T: [numbers, bool]
      Tind: [int64]
      mode: &modes {default: null, zeros-named: "'constant'", reflect: "'reflect'", edge: "'edge'", wrap: "'wrap'"}
      value: {default: null, with-value: 1}
    define: {pads: [2, 1, 1, 3]}
    require: [&mode-exists version >= 19 or absent(mode) or mode != 'wrap']
    inputs:
      x: {shape: [4, 5], pattern: varied}
  geometry: &geometry
    why: Kernels merge the inner axes that have no pads, and treat the innermost axis, one-sided pads and negative pads apart.
    opsets: [7, 13, 19]
    crossed: [mode]
    choices:
      T: [float32]
      Tind: [int64]
      mode: &four-modes {default: null, reflect: "'reflect'", edge: "'edge'", wrap: "'wrap'"}
      padded:
        vector: [1]
        matrix: [1, 1]
        first-axis: [1, 0, 0]
        middle-axis: [0, 1, 0]
        last-axis: [0, 0, 1]
        image: [0, 0, 1, 1]
        channels-last: [0, 1, 1, 0]
        rank5: [1, 0, 1, 0, 1]
      ends:
        no-pads: {before: 0, after: 0}
        even: {before: 1, after: 1}
        uneven: {before: 1 + axis % 2, after: 3 - axis % 3}
        before-only: {before: 2, after: 0}
        after-only: {before: 0, after: 2}
        all-but-one: {before: sizes - 1, after: sizes - 1}
        past-the-axis: {before: sizes, after: 2 * sizes + 1 if count(padded) < 5 else 0}
        cropped: {before: -1, after: -1 - axis % 2}
        shifted-back: {before: -1, after: 1}
        shifted-on: {before: 2, after: -1}
        shifted-far: {before: 1 - sizes, after: sizes - 1}
        cropped-or-padded: {before: "where(axis % 2 == 0, -1, 2)", after: "where(axis % 2 == 0, -1, 1)"}
      sizes:
        unequal: where(padded == 1, 4 + axis % 3, 2 + axis % 2)
        square: 0 * axis + 4
      list_form: [constant, fed]
    define: {axis: range(count(padded)), pads: [padded * before, padded * after]}
    require: [*mode-exists]
    inputs: &with-forms
      x: {shape: sizes, pattern: varied}
      pads: {form: list_form}
  newest-geometry: {<<: *geometry, opsets: [newest], crossed: []}
  axes:
    why: The pads follow the order of the listed axes, and the constant before them may be left out.
    opsets: [18, 19, 21, 23, 24, newest]
    choices:
      T: [float32, int32]
      mode: *four-modes
      axes: [[0], [1], [-1], [-3], [0, 2], [2, 0], [-1, 1], [0, 1, 2], [1, 2, 0]]
      sizes: {unequal: [4, 5, 6], square: [4, 4, 4]}
      value: {default: null, with-value: 7}
      list_form: [constant, fed, node]
      axes_kind: {default: {axes_form: constant}, fed-axes: {axes_form: fed}}
    define: {pads: [1 + position(axes), 2 - position(axes)]}
    require:
      - *mode-exists
      - Tind == int64 or axes_form == fed  # ONNX's checker rejects int32 axes that it can read
    inputs: {<<: *with-forms, axes: {form: axes_form}}
  constants:
    why: A constant that passes through float32 or an integer changes.
    opsets: [7, 11, 13, 21, newest]
    choices:
      T: [floats, int8, uint8, int32, int64, uint64]
      Tind: [int64]
      value:
        zero: 0
        least: lowest(held)
        fine: above(1, held) if isfloat(held) else highest(held) - 1
        tenth: 0.1
        subnormal: smallest(held)
        minus-infinity: -inf
        not-a-number: nan
      value_form: [constant, fed, node]
    define: {pads: [0, 2, 1, 1], held: T if version > 2 or T == float16 else float32}
    require: [isfloat(T) or value == floor(value) and isfinite(value)]
    inputs:
      x: {shape: [2, 3], pattern: varied}
      value: {form: value_form}
  short-axes:
    why: An axis of 0, 1 or 2 elements leaves little to repeat, and negative pads may remove all of an axis.
    opsets: [7, 13, 19]
    crossed: [mode, layout]
    strength: 1
    choices:
      T: [float32]
      Tind: [int64]
      mode: *four-modes
      layout:
        scalar: {sizes: [], pads: []}
        single: {sizes: [2, 1], pads: [0, 2, 0, 3]}
        single-beside: {sizes: [1, 3, 1], pads: [0, 2, 0, 0, 1, 0]}
        pair: {sizes: [3, 2], pads: [0, 2, 0, 0]}
        empty-beside: {sizes: [0, 3], pads: [0, 1, 0, 2]}
        empty-padded: {sizes: [2, 0], pads: [0, 1, 1, 2], constant_only: true}
        emptied: {sizes: [3, 4], pads: [1, -1, 0, -3]}
        replaced: {sizes: [2, 3], pads: [0, -3, 0, 2], constant_only: true}
        removed-twice: {sizes: [2, 3], pads: [0, 3, 0, -4], constant_only: true}
      list_form: [constant, fed]
    define: {constant_only: false, value: 5 if absent(mode) else no_value, no_value: null}
    require: [*mode-exists, absent(mode) or not constant_only, version > 2 or count(sizes) > 0]
    inputs: *with-forms
  blocks:
    why: Kernels fill and copy long rows at once, and split large images among threads.
    opsets: [19, newest]
    choices:
      T: [uint8, float16, float32, int64]
      Tind: [int64]
      mode: *four-modes
      layout:
        images: {sizes: [2, 17, 33, 35], pads: [0, 0, 3, 2, 0, 0, 1, 3]}
        long-vector: {sizes: [2**16 + 3], pads: [259, 67]}
        more-channels: {sizes: [1, 19, 5, 7], pads: [0, 0, 0, 0, 0, 13, 0, 0]}
    inputs:
      x: {shape: sizes, pattern: varied}
  changing:
    why: A compiled program must not remember the sizes, the pads or the constant of an earlier run.
    opsets: [11, 19, newest]
    choices:
      T: [float32]
      Tind: [int64]
      mode: *four-modes
      layout:
        dynamic: {sizes: [1 + run, 7 - 2 * run]}
        moving-pads: {pads: [0, run, 0, 2 - run]}
        growing-pads: {pads: [run, 0, 0, run]}
        moving-value: {value: 3 - run}
    define: {runs: 3, sizes: [3, 4], pads: [0, 2, 0, 1]}
    require: [*mode-exists]
    inputs:
      x: {shape: sizes, pattern: varied}
      pads: {form: fed}
      value: {form: fed}
  nearly-nothing:
    why: Optimisers drop a pad that changes nothing, or move it past the next op, which then misses the padding.
    opsets: [7, 13, newest]
    choices:
      T: [float32]
      Tind: [int64]
      mode: {default: null, edge: "'edge'"}
      pads: {all-zero: [0, 0, 0, 0], same-shape: [0, 1, 0, -1], same-size: [-1, 0, 0, 2], one-more: [0, 0, 0, 1]}
      value: {default: null, with-value: 3}
      next: [Relu, Sigmoid]
    inputs:
      x: {shape: [3, 4]}
    after: [{op: next}]
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [19]
    strength: 3
    choices:
      T: [float32]
      Tind: [int64]
      mode: *four-modes
      sizes: {long-rows: [3, 259], long-columns: [259, 3], both-long: [35, 67]}
      pads: {short: [1, 2, 2, 1], long: "[*(sizes // 2), *(sizes - 1)]", cropped: [1, -1, -1, 2]}
      value: {default: null, with-value: 7}
    inputs:
      x: {shape: sizes}
