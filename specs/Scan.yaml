# yaml-language-server: $schema=spec.schema.json
format: 2
op: Scan
rule: >-
  The body runs on the states and on each entry of the scanned inputs in turn. The outputs are the last states, and then
  each scan output of every step, stacked. In version 8, axis 0 is a batch and axis 1 is scanned.
source: https://onnx.ai/onnx/operators/onnx__Scan.html
signatures:
  8: {T: [ieee-floats, integers, bool]}
  9: {T: [ieee-floats, integers, bool]}
  11: {T: [ieee-floats, integers, bool]}
  16: {T: [numbers, bool]}
  19: {T: [numbers, bool, narrow-19]}
  21: {T: [numbers, bool, narrow-21]}
  23: {T: [numbers, bool, narrow-23]}
  24: {T: [numbers, bool, narrow-24]}
  25: {T: [numbers, bool, narrow-25]}
inputs:
  # The prose pads a shorter row's scan outputs, and does not say with what. So any value passes there.
  sequence_lens: {type: int64, shape: list, optional: true, until: 8}
  v: {type: T, variadic: true}
attributes:
  body: {type: graph, required: true}
  num_scan_inputs: {type: int, required: true}
  directions: {type: ints, until: 8}
  scan_input_axes: {type: ints, since: 9}
  scan_input_directions: {type: ints, since: 9}
  scan_output_axes: {type: ints, since: 9}
  scan_output_directions: {type: ints, since: 9}
outputs: {y: T}
variadic_output: y
routine: scan
corners:
  negative-axis:
    since: 9
    until: 9
    when: >-
      (present(scan_input_axes) and anywhere(scan_input_axes < 0))
      or (present(scan_output_axes) and anywhere(scan_output_axes < 0))
    may_refuse: true
    readings:
      from-the-end: {why: Only version 11 says that a negative axis counts from the end.}
examples:
  - graph: |
      (int32[2] s, int32[2, 3] x) => (last, each) {
        last, each = Scan (s, x) <
          num_scan_inputs = 1, scan_input_axes = [1], scan_input_directions = [1], scan_output_directions = [1],
          body = g (p, e) => (q, q) { q = Add (p, e) }>
      }
    given: {s: [0, 100], x: [[1, 2, 3], [4, 5, 6]]}
    expect: {last: [6, 115], each: [[6, 115], [5, 111], [3, 106]]}
    reject: {each: [[3, 106], [3, 109], [6, 115]]}
  - version: 8
    graph: |
      (int64[2] n, int32[2] s, int32[2, 3] x) => (last, each) {
        last, each = Scan (n, s, x) <num_scan_inputs = 1, directions = [1], body = g (p, e) => (q, q) { q = Add (p, e) }>
      }
    given: {n: [3, 2], s: [0, 100], x: [[1, 2, 3], [4, 5, 6]]}
    expect: {last: [6, 109], each: [[3, 5, 6], [105, 109, -77]]}
    reject: {last: [3, 115]}
families:
  every-dtype:
    why: The state delays each entry by a step, and every bit must come through.
    crossed: [version]
    define: {num_scan_inputs: 1, operands: "'batched' if version == 8 else 'plain'"}
    inputs:
      s: {shape: "[2, 17] if version == 8 else [17]", pattern: varied}
      x: {shape: "[2, 3, 17] if version == 8 else [3, 17]", pattern: varied}
    graph: |
      (y, each) { y, each = Scan ($operands) <body = g (p, e) => (q, r) { q = Identity (e)  r = Identity (p) }> }
    texts: {batched: '"", s, x', plain: 's, x'}
  axes:
    why: Each scanned input and each scan output has an axis and a direction of its own.
    opsets: [9, 11, 16, 19, 21, 23, 24, newest]
    main_dtypes: [float32]
    choices:
      T: [float32, int32]
      scan_input_axes: {default: null, in0.0: [0, 0], in1.0: [1, 0], in2.1: [2, 1], in-1.-3: [-1, -3], in0.-2: [0, -2]}
      scan_output_axes: {default: null, out0.0: [0, 0], out0.1: [0, 1], out2.0: [2, 0], out-1.-2: [-1, -2], out-3.2: [-3, 2]}
      scan_input_directions: {default: null, forward: [0, 0], first-reversed: [1, 0], second-reversed: [0, 1]}
      scan_output_directions: {default: null, appended: [0, 0], first-prepended: [1, 0], second-prepended: [0, 1]}
      sizes:
        unequal: {entry: [2, 4], steps: 3}
        square: {entry: [3, 3], steps: 3}
        one-step: {entry: [2, 3], steps: 1}
    define:
      num_scan_inputs: 2
      at: scan_input_axes % 3 if present(scan_input_axes) else [0, 0]
    inputs:
      s: {shape: entry}
      x: {shape: ["entry[:at[0]]", steps, "entry[at[0]:]"]}
      w: {shape: ["entry[:at[1]]", steps, "entry[at[1]:]"]}
    graph: |
      (y, each, products) {
        y, each, products = Scan (s, x, w) <body = g (p, e, f) => (q, r, t) { t = Mul (e, f)  q = Sub (t, p)  r = Add (q, e) }>
      }
  batches:
    why: In version 8 each row of a batch has its own state and length, and a reversed scan starts at that length.
    opsets: [8]
    main_dtypes: [float32]
    choices:
      T: [float32, float64, int32]
      lengths: {whole: null, all-longest: [4, 4, 4], uneven: [2, 4, 1], all-shorter: [3, 3, 3]}
      directions: {default: null, forward: [0, 0], first-reversed: [1, 0], second-reversed: [0, 1]}
      entry: {scalars: [], vectors: [4], matrices: [2, 3]}
      lengths_form: [fed, constant]
    define: {num_scan_inputs: 2}
    inputs:
      sequence_lens: {type: int64, when: present(lengths), fill: lengths, form: lengths_form}
      s: {shape: [3, entry]}
      x: {shape: [3, 4, entry]}
      w: {shape: [3, 4, entry]}
    graph: |
      (y, each) {
        y, each = Scan (sequence_lens, s, x, w) <body = g ($T[$entry] p, $T[$entry] e, $T[$entry] f) => (q, r) {
          t = Mul (e, f)  q = Sub (t, p)  r = Add (q, e)
        }>
      }
  bodies:
    why: A fold, a map, both directions at once, and the ways in which a body's inputs and outputs can share a buffer.
    opsets: [9, 16, 21, newest]
    crossed: [kind]
    main_dtypes: [float32]
    choices:
      T: [float32, int64]
      kind: [fold, map, two-states, handed-on, state-and-output, both-ways, nested, recurrent]
      steps: {one-step: 1, four-steps: 4, changing: 3 - run}
      x_form: [fed, constant]
    define:
      runs: 1 if x_form == constant else 2
      num_scan_inputs: 2 if kind == 'both-ways' else 1
      nothing: null
      scan_input_directions: "[0, 1] if kind == 'both-ways' else nothing"
    require: [isfloat(T) or kind != 'recurrent']
    inputs:
      s: {shape: [5]}
      b: {shape: [5]}
      x: {shape: [steps, 5], form: x_form}
      W: {shape: [5, 5], form: constant}
    graph: $kind
    texts:
      fold: (y) { y = Scan (s, x) <body = g (p, e) => (q) { q = Sub (e, p) }> }
      map: (each) { c = Neg (b)  each = Scan (x) <body = g (e) => (r) { r = Mul (e, c) }> }
      two-states: |
        (y, z) { y, z = Scan (s, b, x) <body = g (p, q, e) => (r, t) { t = Sub (p, e)  r = Identity (q) }> }
      handed-on: (y, z, each) { y, z, each = Scan (s, b, x) <body = g (p, q, e) => (q, t, e) { t = Sub (p, e) }> }
      state-and-output: (y, each) { y, each = Scan (s, x) <body = g (p, e) => (q, q) { q = Add (p, e) }> }
      both-ways: |
        (y, z, each) {
          y, z, each = Scan (s, b, x, x) <body = g (p, q, e, f) => (r, t, u) { r = Sub (e, p)  t = Sub (f, q)  u = Mul (r, t) }>
        }
      nested: |
        (each) {
          each = Scan (x) <body = g (e) => (r) {
            last, r = Scan (e, W) <num_scan_inputs = 1, body = g (p, f) => (q, t) { q = Sub (f, p)  t = Add (q, e) }>
          }>
        }
      recurrent: |
        (y, each) {
          y, each = Scan (s, x) <body = g (h, e) => (q, r) { m = MatMul (h, W)  t = Add (m, e)  q = Tanh (t)  r = Identity (q) }>
        }
  lengths:
    why: With no step, the states come back unchanged. Entries may be scalars, empty, or long enough to be copied in blocks.
    opsets: [11, 21]
    crossed: [sizes]
    choices:
      T: [float32]
      sizes:
        no-step: {steps: 0, entry: [3]}
        scalars: {steps: 5, entry: []}
        empty-entries: {steps: 2, entry: [0]}
        long-entries: {steps: 2, entry: [4099]}
        many-steps: {steps: 131, entry: [2]}
    define: {num_scan_inputs: 1}
    inputs:
      s: {shape: entry, pattern: whole}
      x: {shape: [steps, entry], pattern: whole}
    graph: |
      (y, each) {
        y, each = Scan (s, x) <body = g ($T[$entry] p, $T[$entry] e) => ($T[$entry] q, $T[$entry] r) {
          q = Add (p, e)  r = Neg (p)
        }>
      }
