# yaml-language-server: $schema=spec.schema.json
format: 2
op: Print
rule: The output is a copy of the input, and each run prints one record of it.
source: https://www.paddlepaddle.org.cn/documentation/docs/en/api/paddle/static/Print_en.html
onnx: false
exported_as: {op: Identity, opset: 13}  # what Paddle2ONNX emits for it

signatures:
  1: {T: [numbers, bool]}
inputs: {x: T}
attributes:
  message: {type: string}
  first_n: {type: int, default: -1}
  summarize: {type: int, default: 20}
  print_tensor_name: {type: bool, default: true}
  print_tensor_type: {type: bool, default: true}
  print_tensor_shape: {type: bool, default: true}
  print_tensor_lod: {type: bool, default: true}
  print_tensor_layout: {type: bool, default: true}
  print_phase: {type: string, default: "'both'"}
  is_forward: {type: bool, default: true}
outputs: {y: T}

meaning: {y: x, dx: dy}
gradient: {upstream: dy, result: dx}

effect:
  prints: >-
    (first_n <= 0 or run < first_n)
    and (print_phase == 'both' or (print_phase == 'forward') == (is_forward and not backward))
  message: message
  count: size if summarize < 0 else minimum(summarize, size)
  lines:
    name: print_tensor_name
    message: present(message) and message != ''
    lod: print_tensor_lod
    place: true
    shape: print_tensor_shape
    layout: print_tensor_layout
    dtype: print_tensor_type
    data: true

scenarios:
  gradient:
    why: The gradient passes unchanged.
    extension: gradient
    gradient: true
    dtypes: [floats]
    values: {dy: [1, -2.5, 0.1, 0, 1024]}
  lod:
    why: The output keeps the input's sequence offsets.
    extension: lod
    dtypes: &few [float32, int64]
    shapes: [[6, 2]]
    lod: [[0, 2, 3], [0, 1, 4, 6]]

  # Effect: when records appear.
  effect:
    why: Compiling prints nothing, and each run prints one record.
    extension: print
    watch: effect
    <<: &small {dtypes: *few, shapes: [[2, 3]], runs: 4, values: {x: ["steps(-14, 14, 29)"]}}
    settings:
      default: {}
      message: {message: "'checkpoint'"}
      newline: {message: "'first line\\nsecond line'"}
      braces: {message: "'{} {0} {x} {{'"}
      percent: {message: "'100% %d %s %%'"}
      quotes: {message: "'a \"b\" \\'c\\' \\\\d <e> &f'"}
      non-ascii: {message: "'größe 张量 ✓'"}
  effect-unused:
    why: An op with an effect is not dead when nothing reads its output.
    extension: print
    watch: effect
    <<: *small
    unused: true
    after: [{op: Identity}]
    settings: {message: {message: "'unread'"}}
  effect-order:
    why: Records come in the order of their ops.
    extension: print
    watch: effect
    <<: *small
    before: [{op: Print, with: {message: "'alpha'"}}]
    after: [{op: Print, with: {message: "'gamma'"}}]
    settings: {message: {message: "'beta'"}}
  effect-twice:
    why: Two equal ops are not merged into one.
    extension: print
    watch: effect
    <<: *small
    before: [{op: Print, with: {message: "'again'"}}]
    settings: {message: {message: "'again'"}}

  # Payload: what they show.
  payload:
    why: A record shows this run's input, to the digits printed.
    extension: print
    watch: payload
    shapes: [[], [5], [2, 3], [0]]
    runs: 3
  payload-computed:
    why: A record shows the value at its place in the program.
    extension: print
    watch: payload
    <<: *small
    dtypes: [float32]
    before: [{op: Clip, with: {min: -3, max: 6}}]
    after: [{op: Clip, with: {min: 0, max: 2}}]

  # Attributes.
  attributes:
    why: Each attribute changes the records as documented.
    extension: print
    watch: attributes
    <<: *small
    settings:
      first-1: {first_n: 1}
      first-2: {first_n: 2}
      first-0: {first_n: 0}
      no-name: {print_tensor_name: false, message: "'checkpoint'"}
      no-type: {print_tensor_type: false}
      no-shape: {print_tensor_shape: false}
      no-lod: {print_tensor_lod: false}
      no-layout: {print_tensor_layout: false}
      empty-message: {message: "''", print_tensor_name: true}
      all-lines: {print_tensor_name: true, message: "'checkpoint'"}
      forward-op-backward-phase: {print_phase: "'backward'"}
      forward-op-forward-phase: {print_phase: "'forward'"}
      backward-op-both-phases: {is_forward: false, print_phase: "'both'"}
      backward-op-forward-phase: {is_forward: false, print_phase: "'forward'"}
      backward-op-backward-phase: {is_forward: false, print_phase: "'backward'"}
  attributes-long:
    why: A record shows only the first elements of a longer tensor.
    extension: print
    watch: attributes
    <<: *small
    shapes: [[5, 6]]
    settings:
      summarize-20: {summarize: 20}
      summarize-3: {summarize: 3}
      summarize-0: {summarize: 0}
      summarize-all: {summarize: -1}
      summarize-100: {summarize: 100}
  attributes-lod:
    why: A record shows the input's sequence offsets.
    extension: lod
    watch: attributes
    <<: *small
    shapes: [[6, 2]]
    lod: [[0, 2, 6]]
    settings: {with-lod: {print_tensor_lod: true}, no-lod: {print_tensor_lod: false}}
  attributes-nested-lod:
    why: A record shows every level of the sequence offsets.
    extension: lod
    watch: attributes
    <<: *small
    shapes: [[6, 2]]
    lod: [[0, 2, 3], [0, 1, 4, 6]]
    settings: {with-lod: {print_tensor_lod: true}}
  attributes-two-ops:
    why: Each op counts its own runs.
    extension: print
    watch: attributes
    <<: *small
    before: [{op: Print, with: {message: "'once'", first_n: 1}}]
    settings: {first-3: {message: "'thrice'", first_n: 3}}
  attributes-phase:
    why: The phase chooses between the value and its gradient, which are counted apart.
    extension: print-gradient
    watch: attributes
    gradient: true
    <<: *small
    dtypes: [float32]
    values: {x: ["steps(-14, 14, 29)"], dy: [101, 102, 103, 104, 105, 106, 107]}
    settings:
      forward: {print_phase: "'forward'"}
      backward: {print_phase: "'backward'"}
      both: {print_phase: "'both'"}
      backward-first-1: {print_phase: "'backward'", first_n: 1}
      both-message: {print_phase: "'both'", message: "'checkpoint'", summarize: 4, print_tensor_type: false}
      both-first-2: {print_phase: "'both'", first_n: 2}

examples:
  - given: {x: [1.5, nan, -inf]}
    expect: {y: [1.5, nan, -inf]}
  - given: {x: [1, 2], dy: [3, 4]}
    expect: {dx: [3, 4]}
