# yaml-language-server: $schema=spec.schema.json
format: 2
op: Loop
rule: >-
  The body runs while fewer than M trips are made and the condition holds. Each that is left out sets no limit. The outputs
  are the last carried values, and then each scan output of every trip, along a new first axis.
source: https://onnx.ai/onnx/operators/onnx__Loop.html
signatures:
  1: {T: [ieee-floats, integers, bool]}
  11: {T: [ieee-floats, integers, bool]}
  13: {T: [ieee-floats, integers, bool]}
  16: {T: [numbers, bool]}
  19: {T: [numbers, bool, narrow-19]}
  21: {T: [numbers, bool, narrow-21]}
  23: {T: [numbers, bool, narrow-23]}
  24: {T: [numbers, bool, narrow-24]}
  25: {T: [numbers, bool, narrow-25]}
lowest_opset: 7
inputs:
  M: {type: int64, shape: [], optional: true}
  cond: {type: bool, shape: [], optional: true}
  v: {type: T, variadic: true, optional: true}
attributes:
  body: {type: graph, required: true}
outputs: {y: T}
variadic_output: y
routine: loop
examples:
  - graph: &doubling |
      (int64 M, bool c, int32 v) => (last, each) {
        last, each = Loop (M, c, v) <body = g (i, going, p) => (on, q, p) <int32 limit = {20}> {
          q = Add (p, p)
          on = Less (q, limit)
        }>
      }
    given: {M: 9, c: true, v: 3}
    expect: {last: 24, each: [3, 6, 12]}
    reject: {last: 48, each: [6, 12, 24]}
  - {graph: *doubling, given: {M: 2, c: true, v: 3}, expect: {last: 12, each: [3, 6]}}
  - {graph: *doubling, given: {M: 2, c: false, v: 3}, expect: {last: 3}}
families:
  every-dtype:
    why: Two carried values change places on each trip, so a backend that updates one in place loses the other.
    crossed: [version]
    define: {runs: 2}
    inputs:
      M: {type: int64, fill: 3}
      cond: {type: bool, fill: run == 0}
      a: {shape: [2, 17], pattern: varied}
      b: {shape: [2, 17], pattern: varied}
    graph: |
      (y, z, each) {
        y, z, each = Loop (M, cond, a, b) <body = g (int64 i, bool going, p, q) => (bool on, r, s, $T[2, 17] t) {
          on = Identity (going)  r = Identity (q)  s = Identity (p)  t = Identity (p)
        }>
      }
  ends:
    why: The count or the condition ends the loop, whichever comes first, and either may allow no trip at all.
    opsets: [7, 11, 16, 21, newest]
    crossed: [count, first]
    choices:
      T: [float32, int32]
      count: {uncounted: null, M-1: -1, M0: 0, M1: 1, M4: 4, M2p32: 2**32, highest-M: highest(int64)}
      first: {no-cond: null, cond-true: true, cond-false: false}
      stop: {stops-at-once: 1, stops-after-3: 3, stops-after-6: 6}
      held_in: {scalars: [], lists-of-one: [1]}
      count_form: [fed, constant]
      first_form: [fed, constant]
    require: ["present(first) or (present(count) and count < stop)"]
    inputs: &ends
      M: {type: int64, when: present(count), shape: held_in, fill: count, form: count_form}
      cond: {type: bool, when: present(first), shape: held_in, fill: first, form: first_form}
      a: {shape: [2, 3], pattern: whole}
      b: {shape: [3], pattern: whole}
      last: {type: float32, fill: stop - 1}
    # Before opset 9, Less takes no integers.
    graph: &counting |
      (y, each, numbers) {
        y, each, numbers = Loop (M, cond, a) <
          body = g (int64[$held_in] i, bool[$held_in] going, $T[2, 3] p)
            => (bool[$held_in] on, $T[2, 3] q, $T[2, 3] r, int64[$held_in] j) {
            q = Add (p, b)  r = Neg (p)  j = Identity (i)
            n = Cast <to = 1> (i)
            on = Less (n, last)
          }>
      }
  condition-ignored:
    why: >-
      Without the input cond, ONNX's table of modes makes it a for loop, and says of the body's condition: "cond = ...; //
      ignored".
    opsets: [7, 11, 16, 21, newest]
    choices:
      T: [float32]
      stop: {false-at-once: 1, false-after-3: 3}
      count_form: [fed, constant]
    define: {count: 5, first: null, held_in: [], first_form: fed}
    inputs: *ends
    graph: *counting
  changing:
    why: A compiled program must not remember the trips of an earlier run.
    opsets: [11, 21, newest]
    choices:
      T: [float32, int64]
      trips:
        more: {count: 1 + 2 * run}
        fewer: {count: 4 - 2 * run}
        stopped-sooner: {stop: 5 - 2 * run}
        skipped-once: {first: run != 1}
    define: {runs: 3, count: 6, stop: 9, first: true, held_in: [], count_form: fed, first_form: fed}
    inputs: *ends
    graph: *counting
  bodies:
    why: What exporters put into a body, and the ways in which its inputs and outputs can share a buffer.
    opsets: [11, 16, 21, newest]
    crossed: [steps]
    main_dtypes: [float32]
    choices:
      T: [float32, int64]
      steps:
        [fibonacci, handed-on, carried-and-scanned, growing, rows, only-scanned, one-unread, nested, branching, recurrent]
      trips: [1, 4]
      count_form: [fed, constant]
    require: [isfloat(T) or steps != 'recurrent']
    inputs:
      M: {type: int64, fill: trips, form: count_form}
      cond: {type: bool, fill: true, form: constant}
      a: {shape: [1, 5]}
      b: {shape: [1, 5]}
      table: {shape: [4, 5], form: count_form}
      W: {shape: [5, 5], form: constant}
    graph: $steps
    texts:
      trip: int64 i, bool going
      go: on = Identity (going)
      fibonacci: |
        (y, z) { y, z = Loop (M, cond, a, b) <body = g ($trip, p, q) => (on, r, s) { $go  s = Add (p, q)  r = Identity (q) }> }
      handed-on: |
        (y, z, each) { y, z, each = Loop (M, cond, a, b) <body = g ($trip, p, q) => (going, q, s, p) { s = Sub (p, q) }> }
      carried-and-scanned: |
        (y, each) { y, each = Loop (M, cond, a) <body = g ($trip, p) => (on, q, q) { $go  q = Add (p, b) }> }
      growing: |
        (y) {
          y = Loop (M, cond, a) <body = g ($trip, $T[?, 5] p) => (on, $T[?, 5] q) {
            $go  r = Add (p, b)  q = Concat <axis = 0> (r, a)
          }>
        }
      rows: |
        (y, each) {
          doubled = Add (table, table)
          y, each = Loop (M, cond, a) <body = g ($trip, p) => (on, q, r) { $go  r = Gather (doubled, i)  q = Sub (r, p) }>
        }
      only-scanned: |
        (each, same) {
          each, same = Loop (M, cond) <body = g ($trip) => (on, r, s) { $go  r = Gather (table, i)  s = Identity (b) }>
        }
      one-unread: |
        (z, each) {
          y, z, unread, each = Loop (M, cond, a, b) <body = g ($trip, p, q) => (on, r, s, t, u) {
            $go  r = Add (p, b)  s = Sub (q, p)  t = Neg (p)  u = Neg (q)
          }>
        }
      nested: |
        (y, each) {
          y, each = Loop (M, cond, a) <body = g ($trip, $T[1, 5] p) => (on, q, r) {
            $go  row = Gather (table, i)  r = Neg (p)
            q = Loop (i, cond, p) <body = g (int64 j, bool inner, $T[1, 5] u) => (still, $T[1, 5] w) {
              still = Identity (inner)  t = Sub (row, u)  w = Add (t, b)
            }>
          }>
        }
      branching: |
        (y, each) <int64 one = {1}> {
          y, each = Loop (M, cond, a) <body = g ($trip, p) => (on, q, r) {
            $go  second = Equal (i, one)
            q = If (second) <then_branch = g () => (t) { t = Mul (p, b) }, else_branch = g () => (e) { e = Add (p, a) }>
            r = Identity (q)
          }>
        }
      recurrent: |
        (y, each) {
          y, each = Loop (M, cond, a) <body = g ($trip, h) => (on, q, r) {
            $go  x = Gather (table, i)  m = MatMul (h, W)  s = Add (m, x)  q = Tanh (s)  r = Identity (q)
          }>
        }
  many-trips:
    why: A backend may unroll a short loop, and may reserve room for only so many scan outputs.
    opsets: [21]
    choices:
      T: [int64]
      count: {counted: 259, uncounted: null}
      count_form: [fed, constant]
    define: {stop: 259, first: true, held_in: [], first_form: constant}
    inputs: *ends
    graph: *counting
  containers:
    why: A loop may carry a sequence from version 13, and an optional from 16.
    opsets: [13, 16, 21, newest]
    crossed: [container, trips]
    choices:
      T: [float32, int64]
      container: [appended, rotated, optional]
      trips: [0, 1, 4]
    require: [version >= 16 or container != 'optional']
    inputs:
      M: {type: int64, fill: trips}
      cond: {type: bool, fill: true, form: constant}
      a: {shape: [2, 3]}
      b: {shape: [1, 3]}
    graph: $container
    texts:
      appended: |
        (y, n) {
          start = SequenceConstruct (b)
          s, last = Loop (M, cond, start, a) <body = g (int64 i, bool going, list, p) => (on, longer, q) {
            on = Identity (going)  q = Add (p, b)  longer = SequenceInsert (list, q)
          }>
          y = ConcatFromSequence <axis = 0> (s)
          n = SequenceLength (s)
        }
      rotated: |
        (y, before) <int64 zero = {0}> {
          c = Neg (a)
          start = SequenceConstruct (a, b, c)
          s = Loop (M, cond, start) <body = g (int64 i, bool going, list) => (on, turned) {
            on = Identity (going)  head = SequenceAt (list, zero)  rest = SequenceErase (list, zero)
            turned = SequenceInsert (rest, head)
          }>
          y = ConcatFromSequence <axis = 0> (s)
          before = ConcatFromSequence <axis = 0> (start)
        }
      optional: |
        (y) {
          start = Optional (a)
          o = Loop (M, cond, start) <body = g (int64 i, bool going, held) => (on, next) {
            on = Identity (going)  p = OptionalGetElement (held)  q = Add (p, b)  next = Optional (q)
          }>
          y = OptionalGetElement (o)
        }
