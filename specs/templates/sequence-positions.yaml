# For an op that takes a position in a sequence. Its graph makes that sequence by `$start`, from `length` items.
signatures:
  11: {T: [ieee-floats, integers, bool], I: [int32, int64]}
families:
  every-dtype:
    why: A sequence must keep every bit of its items, which may differ in shape.
    define: {at: 1}
    inputs: &inputs
      a: {shape: [2, 17], pattern: varied}
      b: {shape: [1, 17], pattern: varied}
      c: {shape: [3, 17], pattern: varied}
      d: {shape: [4, 17], pattern: varied}
      position: {type: I, when: present(at), fill: at}
    texts:
      start: start = SequenceConstruct (a, b, c)
  positions:
    why: Every position that the op accepts, from the front and from the back.
    crossed: [items, at]
    main_dtypes: [float32]
    choices:
      T: [float32]
      items:
        one-item: {length: 1, start: "'one'"}
        three-items: {length: 3, start: "'three'"}
      at: [null, 0, 1, 2, 3, -1, -2, -3]
      at_form: [fed, constant]
    inputs:
      a: {shape: [2, 3]}
      b: {shape: [1, 3]}
      c: {shape: [3, 3]}
      d: {shape: [4, 3]}
      position: {type: I, when: present(at), fill: at, form: at_form}
    texts:
      one: start = SequenceConstruct (a)
      three: start = SequenceConstruct (a, b, c)
  changing:
    why: A compiled program must not remember the position, or the sequence, of an earlier run.
    choices:
      T: [float32, int64]
    define: {runs: 3, at: 2 - 2 * run}
    inputs: *inputs
    texts:
      start: start = SequenceConstruct (a, b, c)
