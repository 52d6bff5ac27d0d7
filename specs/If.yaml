# yaml-language-server: $schema=spec.schema.json
format: 2
op: If
rule: The outputs of then_branch if the condition is true, and else those of else_branch. The other branch does not run.
source: https://onnx.ai/onnx/operators/onnx__If.html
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
  cond: {type: bool, shape: []}  # "The tensor must contain a single element", in any rank.
attributes:
  then_branch: {type: graph, required: true}
  else_branch: {type: graph, required: true}
outputs: {y: T}
variadic_output: y
routine: branch
examples:
  - graph: |
      (bool c, float[2] x) => (y) {
        y = If (c) <then_branch = g () => (t) { t = Neg (x) }, else_branch = g () => (e) { e = Add (x, x) }>
      }
    given: {c: false, x: [1, -3]}
    expect: {y: [2, -6]}
    reject: {y: [-1, 3]}
families:
  every-dtype:
    why: A branch must hand on every bit, and one compiled program must take each branch in turn.
    crossed: [version]
    define: {runs: 2}
    inputs:
      c: {type: bool, fill: run == 0}
      a: {shape: [3, 11], pattern: varied}
      b: {shape: [3, 11], pattern: varied}
    graph: |
      (y) { y = If (c) <then_branch = g () => (t) { t = Identity (a) }, else_branch = g () => (e) { e = Identity (b) }> }
  branches:
    why: >-
      A branch reads values from around it, by name. An optimiser that finds the condition constant moves the branch's
      nodes and names into the outer graph.
    opsets: [7, 11, 16, 21, newest]
    crossed: [branches, condition]
    main_dtypes: [float32]
    strength: 1
    choices:
      T: [float32, float64, int32, int64]
      branches: [arithmetic, same-names, own-constants, nested, several, twice, one-unread, between, guarded]
      condition:
        constant-true: {truth: true, condition_form: constant}
        constant-false: {truth: false, condition_form: constant}
        alternating: {truth: run != 1, runs: 3}
      held_in: {scalar: [], list-of-one: [1], matrix-of-one: [1, 1]}
      b_form: [fed, constant]
    define: {condition_form: fed}
    inputs:
      c: {type: bool, shape: held_in, fill: truth, form: condition_form}
      d: {type: bool, fill: run != 2}
      a: {shape: [3, 5]}
      b: {shape: [5], form: b_form}
      row: {type: int64, fill: 1 if truth else 1000}
    graph: $branches
    texts:
      arithmetic: |
        (y) { y = If (c) <then_branch = g () => (t) { t = Add (a, b) }, else_branch = g () => (e) { e = Mul (a, b) }> }
      same-names: |
        (y, z) {
          y = If (c) <
            then_branch = g () => (r) { t = Add (a, b)  r = Mul (t, a) },
            else_branch = g () => (r) { t = Sub (a, b)  r = Mul (t, b) }>
          z = If (c) <
            then_branch = g () => (r) { t = Mul (a, b)  r = Sub (t, a) },
            else_branch = g () => (r) { t = Mul (a, a)  r = Sub (t, b) }>
        }
      own-constants: |
        (y, z) {
          y, z = If (c) <
            then_branch = g () => (t, u) <$T k = {3}, $T[2] u = {4, 5}> { t = Mul (a, k) },
            else_branch = g () => (e, u) <$T k = {7}, $T[2] u = {8, 9}> { e = Mul (a, k) }>
        }
      nested: |
        (y) {
          y = If (c) <
            then_branch = g () => (t) {
              s = Add (a, b)
              t = If (d) <then_branch = g () => (p) { p = Mul (s, a) }, else_branch = g () => (q) { q = Sub (s, a) }>
            },
            else_branch = g () => (e) {
              e = If (d) <then_branch = g () => (p) { p = Sub (b, a) }, else_branch = g () => (q) { q = Mul (b, a) }>
            }>
        }
      several: |
        (y, z, n) {
          y, z, n = If (c) <
            then_branch = g () => (t, u, v) { v = Shape (a)  u = Neg (b)  t = Add (a, b) },
            else_branch = g () => (e, f, h) { e = Sub (a, b)  f = Identity (b)  k = Transpose (a)  h = Shape (k) }>
        }
      twice: |
        (y, z) {
          y, z = If (c) <
            then_branch = g () => (t, t) { t = Add (a, b) },
            else_branch = g () => (e, f) { e = Identity (a)  f = Identity (a) }>
        }
      one-unread: |
        (z) {
          y, z = If (c) <
            then_branch = g () => (t, u) { t = Add (a, b)  u = Mul (t, b) },
            else_branch = g () => (e, f) { e = Sub (a, b)  f = Mul (a, b) }>
        }
      # Only the branches and the last node read s, so its buffer must outlive the first.
      between: |
        (z) {
          s = Add (a, b)
          y = If (c) <then_branch = g () => (t) { t = Neg (s) }, else_branch = g () => (e) { e = Identity (s) }>
          w = Mul (y, a)
          z = Sub (w, s)
        }
      # The row is out of range when the condition is false.
      guarded: |
        (y) { y = If (c) <then_branch = g () => (t) { t = Gather (a, row) }, else_branch = g () => (e) { e = Neg (b) }> }
  shapes:
    why: From version 11 the branches may differ in shape, so a backend cannot size the output before it has chosen.
    opsets: [11, 16, 21, newest]
    main_dtypes: [float32]
    choices:
      T: [float32, float16, uint8]
      sizes:
        longer: {first: [2, 3], second: [67, 3]}
        transposed: {first: [2, 5], second: [5, 2]}
        first-empty: {first: [0, 3], second: [2, 3]}
        second-empty: {first: [4], second: [0]}
        changing: {first: [1 + run, 3], second: [4 - run, 3]}
      order: {true-first: run != 1, false-first: run == 1}
    define: {runs: 3}
    inputs:
      c: {type: bool, fill: order}
      a: {shape: first, pattern: varied}
      b: {shape: second, pattern: varied}
    graph: |
      (y, n) {
        y = If (c) <then_branch = g () => (t) { t = Identity (a) }, else_branch = g () => (e) { e = Identity (b) }>
        n = Shape (y)
      }
  computed-condition:
    why: Exporters compute the condition from the data, or from a shape, which an optimiser may know.
    opsets: [13, 21, newest]
    crossed: [test]
    choices:
      T: [float32, float16]
      test: [of-data, squeeze-if-one]
      width: {one: 1, three: 3, changing: 1 + run % 2}
    define: {runs: 3}
    # With a fixed width of 3, shape inference may reject the Squeeze of the branch that never runs.
    require: [test == 'of-data' or width != 3]
    inputs:
      a: {shape: [4, width], pattern: negative if run == 1 else positive}
      zero: {fill: 0, form: constant}
    graph: $test
    texts:
      of-data: |
        (y) {
          total = ReduceSum <keepdims = 0> (a)
          c = Greater (total, zero)
          y = If (c) <then_branch = g () => (t) { t = Sqrt (a) }, else_branch = g () => (e) { e = Mul (a, a) }>
        }
      squeeze-if-one: |
        (n, flat) <int64[1] one = {1}, int64[1] all = {-1}> {
          sizes = Shape (a)
          size = Gather (sizes, one)
          c = Equal (size, one)
          y = If (c) <then_branch = g () => (t) { t = Squeeze (a, one) }, else_branch = g () => (e) { e = Identity (a) }>
          n = Shape (y)
          flat = Reshape (y, all)
        }
  containers:
    why: A branch may give a sequence from version 13, and an optional from 16.
    opsets: [13, 16, 21, newest]
    crossed: [version, container]
    choices:
      T: [float32, int64]
      container: [sequence, optional]
    define: {runs: 2}
    require: [version >= 16 or container == 'sequence']
    inputs:
      c: {type: bool, fill: run == 0}
      a: {shape: [2, 3]}
      b: {shape: [4, 3]}
    graph: $container
    texts:
      sequence: |
        (y, n) {
          s = If (c) <
            then_branch = g () => (t) { t = SequenceConstruct (a, b, a) },
            else_branch = g () => (e) { e = SequenceConstruct (b) }>
          y = ConcatFromSequence <axis = 0> (s)
          n = SequenceLength (s)
        }
      optional: |
        (y, has) {
          o = If (c) <
            then_branch = g () => (t) { t = Optional (a) },
            else_branch = g () => (e) { e = Optional <type = $T[2, 3]> () }>
          has = OptionalHasElement (o)
          y = If (has) <then_branch = g () => (t) { t = OptionalGetElement (o) }, else_branch = g () => (e) { e = Neg (a) }>
        }
