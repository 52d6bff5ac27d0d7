# yaml-language-server: $schema=spec.schema.json
format: 2
op: Constant
rule: The tensor that its one attribute holds.
source: https://onnx.ai/onnx/operators/onnx__Constant.html
signatures:
  1: {T: [ieee-floats]}
  9: {T: [ieee-floats, integers, bool, string]}
  11: {T: [ieee-floats, integers, bool, string]}
  12: {T: [ieee-floats, integers, bool, string]}
  13: {T: [numbers, bool, string]}
  19: {T: [numbers, bool, narrow-19, string]}
  21: {T: [numbers, bool, narrow-21, string]}
  23: {T: [numbers, bool, narrow-23, string]}
  24: {T: [numbers, bool, narrow-24, string]}
  25: {T: [numbers, bool, narrow-25, string]}
lowest_opset: 7
attributes:
  value: {type: tensor, holds: T}
  sparse_value: {type: sparse_tensor, holds: T, since: 11}
  value_float: {type: float, since: 12}
  value_floats: {type: floats, since: 12}
  value_int: {type: int, since: 12}
  value_ints: {type: ints, since: 12}
  value_string: {type: string, since: 12}
  value_strings: {type: strings, since: 12}
outputs: {y: T}
requires:
  # Versions 1 and 9 have only `value`, so this requires it there.
  exactly one attribute is given: present(value) + present(sparse_value) + floats_given + integers_given + texts_given == 1
  value_float and value_floats give float32: not floats_given > 0 or T == float32
  value_int and value_ints give int64: not integers_given > 0 or T == int64
  value_string and value_strings give strings: not texts_given > 0 or T == string
shapes: {y: shape(y)}
meaning:
  floats_given: present(value_float) + present(value_floats)
  integers_given: present(value_int) + present(value_ints)
  texts_given: present(value_string) + present(value_strings)
  y: >-
    value if present(value) else sparse_value if present(sparse_value)
    else value_float if present(value_float) else value_floats if present(value_floats)
    else text(value_string) if present(value_string) else text(value_strings) if present(value_strings)
    else value_int if present(value_int) else value_ints
examples:
  - {types: {T: string}, given: {value_strings: [a, ""]}, expect: {y: [a, ""]}, reject: {y: ["", a]}}
  - {given: {value: [[1, 2], [3, 4]]}, expect: {y: [[1, 2], [3, 4]]}, reject: {y: [[4, 3], [2, 1]]}}
  - {given: {value_floats: [0.5, -2]}, expect: {y: [0.5, -2]}}
  - {types: {T: int64}, given: {value_int: 2**53 + 1}, expect: {y: 2**53 + 1}, reject: {y: 2**53}}
families:
  strings:
    why: A text gives a scalar, and a list gives one axis even if it has one item.
    choices:
      T: [string]
      attribute:
        tensor: {value: edges(T)}
        text: {value_string: "'caf\\xe9 au lait'"}
        empty-text: {value_string: "''"}
        texts: {value_strings: "['a', '', '\\u65e5 b']"}
        one-text: {value_strings: "['a']"}
  every-dtype:
    why: A constant must keep every bit, in every version.
    crossed: [version]
    define: {value: edges(T)}
  shapes:
    why: The tensor's own shape is the output's, be it a scalar or empty.
    opsets: [9, 13, newest]
    choices:
      T: [float32, float16, int64, bool]
      sizes: {scalar: [], one: [1], matrix: [2, 3], rank5: [2, 1, 3, 1, 2], empty: [0], no-rows: [0, 3], long: [4099]}
    define:
      value: reshape(1 + range(prod(sizes)[0]) % 251, sizes) % (2 if T == bool else 256)
  sparse:
    why: The places of a sparse tensor are flat indices or coordinates, and every other element is 0.
    choices: &sparse-choices
      T: [float32, float16, uint8, int64]
      sizes: {list: [7], matrix: [3, 4], rank3: [2, 3, 4], long: [300]}
    define: &sparse-value
      counted: reshape(range(prod(sizes)[0]), sizes)
      sparse_value: where(counted % 5 == 1, counted % 100, 0)
  sparse-operand:
    why: A runtime may make a sparse constant dense only when another node reads it.
    opsets: [13, newest]
    choices: *sparse-choices
    define: *sparse-value
    after: [{op: Abs}]
  plain-numbers:
    why: A number gives a scalar, and a list gives one axis even if it has one item or none.
    crossed: [attribute]
    choices:
      T: [float32, int64]
      attribute:
        float: {value_float: 0.1}
        float-zero: {value_float: 0}
        float-infinite: {value_float: -inf}
        floats: {value_floats: edges(float32)}
        one-float: {value_floats: [1.5]}
        no-floats: {value_floats: []}
        int: {value_int: -2**53 - 1}
        int-zero: {value_int: 0}
        ints: {value_ints: edges(int64)}
        one-int: {value_ints: [7]}
        no-ints: {value_ints: []}
    require: [(T == float32) == (present(value_float) or present(value_floats))]
