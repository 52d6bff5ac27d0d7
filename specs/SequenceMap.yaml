# yaml-language-server: $schema=spec.schema.json
format: 2
op: SequenceMap
extends: sequence-items
rule: The body applied to the items at each position. An input that is a tensor goes to every application whole.
source: https://onnx.ai/onnx/operators/onnx__SequenceMap.html
signatures:
  11: null
  17: {T: [ieee-floats, integers, bool]}
inputs:
  sequence: T
  other: {type: T, variadic: true, optional: true}
attributes:
  body: {type: graph, required: true}
outputs: {y: T}
variadic_output: y
routine: map
examples:
  - graph: |
      (int32[1] a, int32[2] b) => (y) {
        s = SequenceConstruct (a, b)
        t = SequenceMap (s, a) <body = g (p, q) => (r) { r = Mul (p, q) }>
        y = ConcatFromSequence <axis = 0> (t)
      }
    given: {a: [2], b: [3, 4]}
    expect: {y: [4, 6, 8]}
    reject: {y: [2, 3, 4]}
families:
  every-dtype:
    graph: |
      (y, n) {
        s = SequenceConstruct (a, b, c)
        t = SequenceMap (s) <body = g (p) => (r) { r = Transpose (p) }>
        y = ConcatFromSequence <axis = 1> (t)
        n = SequenceLength (t)
      }
  bodies:
    why: Further inputs may be sequences or tensors, a body may read values from around it, and outputs may differ in dtype.
    crossed: [kind]
    choices:
      T: [float32, float16, int64]
      kind: [two-sequences, with-tensor, captured, two-outputs]
      rows: {one-item: 1, four-items: 4, changing: 3 - run}
      w_form: [fed, constant]
    define: {runs: 2}
    inputs:
      a: {shape: [rows, 5]}
      b: {shape: [rows, 5]}
      w: {shape: [5], form: w_form}
    graph: $kind
    texts:
      split: s = SplitToSequence (a)
      joined: y = ConcatFromSequence <axis = 0> (t)
      two-sequences: |
        (y) {
          $split  u = SplitToSequence (b)
          t = SequenceMap (s, w, u) <body = g (p, k, q) => (r) { m = Mul (q, k)  r = Sub (p, m) }>
          $joined
        }
      with-tensor: (y) { $split  t = SequenceMap (s, w) <body = g (p, q) => (r) { r = Sub (p, q) }>  $joined }
      captured: (y) { $split  k = Neg (w)  t = SequenceMap (s) <body = g (p) => (r) { r = Mul (p, k) }>  $joined }
      two-outputs: |
        (y, z) {
          $split  t, u = SequenceMap (s, w) <body = g (p, q) => (r, n) { r = Add (p, q)  n = Shape (p) }>
          $joined  z = ConcatFromSequence <axis = 0> (u)
        }
  no-items:
    why: An empty sequence gives an empty one.
    choices:
      T: [float32]
    graph: (n) { s = SequenceEmpty ()  t = SequenceMap (s) <body = g (p) => (r) { r = Neg (p) }>  n = SequenceLength (t) }
