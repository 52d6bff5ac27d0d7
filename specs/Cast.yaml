# yaml-language-server: $schema=spec.schema.json
format: 2
op: Cast
extends: [conversion, narrow-conversion, cast-chains, text-conversion]
rule: Each element in another dtype. Floats round to nearest, or toward zero into integers; integers wrap.
source: https://onnx.ai/onnx/operators/onnx__Cast.html
signatures:
  6: {T1: [ieee-floats, integers, bool], T2: [ieee-floats, integers, bool]}
  9: {T1: [ieee-floats, integers, bool, string], T2: [ieee-floats, integers, bool, string]}
  13: {T1: [numbers, bool, string], T2: [numbers, bool, string]}
  19: {T1: [numbers, bool, narrow-19, string], T2: [numbers, bool, narrow-19, string]}
  21: {T1: [numbers, bool, narrow-21, string], T2: [numbers, bool, narrow-21, string]}
  23: {T1: [numbers, bool, narrow-23, string], T2: [numbers, bool, narrow-23, string]}
  24: {T1: [numbers, bool, narrow-24, string], T2: [numbers, bool, narrow-24, string]}
  25: {T1: [numbers, bool, narrow-25, string], T2: [numbers, bool, narrow-25, string]}
  28: {T1: [numbers, bool, narrow-28, string], T2: [numbers, bool, narrow-28, string]}
lowest_opset: 7
inputs: {x: T1}
attributes:
  to: {type: dtype, of: T2}
scenarios:
  float32-and-back:
    why: Optimisers remove a pair of casts, which is wrong when the first loses something.
    dtypes: [float32]
    outer_type: float32
    after: [{op: Cast}]
  int64-and-back:
    why: Optimisers remove a pair of casts, which is wrong when the first loses something.
    dtypes: [int64]
    outer_type: int64
    after: [{op: Cast}]
families:
  through-narrow:
    why: Optimisers merge two casts into one, which is wrong when the type between them is narrow.
    opsets: [21, 25]
    choices:
      T1: [float32, float16, int8]
      T2: [narrow-25]
      last_type: [float32, float16, int32, bool]
    crossed: [version]
    inputs:
      x:
        values: ["steps(-8, 15, 93)", 1 / 3, 0.01, 100.7, 2**-12]
        keep: lowest(T2) <= value <= highest(T2) or isinteger(T1) and isinteger(T2)
    after: [{op: Cast}]
    outer_type: last_type
examples:
  - {types: {T1: string}, given: {x: ["1E8", "-iNf", "0.1"]}, expect: {y: [1e8, -inf, 0.1]}, reject: {y: [1, nan, 0]}}
  - {types: {T1: string, T2: int64}, given: {x: ["9007199254740993"]}, expect: {y: [2**53 + 1]}, reject: {y: [2**53]}}
  - {types: {T1: int8, T2: string}, given: {x: [65, -1]}, expect: {y: ["65", "-1"]}, reject: {y: [A, "255"]}}
  - types: {T2: float8_e4m3fn}
    given: {x: [17, 19, 1000, -inf, nan]}
    expect: {y: [16, 20, 448, -448, nan]}
    reject: {y: [18, 18, nan, nan, 448]}
  - {types: {T2: float8_e4m3fn}, given: {x: [464, 465, inf], saturate: false}, expect: {y: [448, nan, nan]}}
  - {types: {T2: float8_e5m2}, given: {x: [61439, -61440], saturate: false}, expect: {y: [57344, -inf]}}
  - {version: 23, types: {T2: float8_e4m3fnuz}, given: {x: [inf, 300]}, expect: {y: [nan, 240]}, reject: {y: [240, nan]}}
  - {types: {T2: float8_e4m3fnuz}, given: {x: [inf]}, expect: {y: [240]}, reject: {y: [nan]}}
  - {types: {T2: float4_e2m1fn}, given: {x: [2.5, 5, -inf], saturate: false}, expect: {y: [2, 4, -6]}}
  - {types: {T2: float8_e8m0fnu}, given: {x: [0, 1, 1.1, inf]}, expect: {y: [2**-127, 1, 2, 2**127]}}
  - types: {T2: float8_e8m0fnu}
    given: {x: [0, 1.4, 3, inf], round_mode: "'nearest'", saturate: false}
    expect: {y: [nan, 1, 4, nan]}
  - {types: {T1: int64, T2: float8_e8m0fnu}, given: {x: [2**60 - 1], round_mode: "'down'"}, expect: {y: [2**59]}}
  - {types: {T1: int8, T2: int4}, given: {x: [9, -9]}, expect: {y: [-7, 7]}, reject: {y: [7, -8]}}
  - {types: {T2: int4}, given: {x: [2.5, 1.75]}, expect: {y: [2, 2]}, reject: {y: [3, 0]}}
  - {types: {T1: int16, T2: int8}, given: {x: [200, -3]}, expect: {y: [-56, -3]}, reject: {y: [127, 3]}}
  - {types: {T2: int32}, given: {x: [-1.9, 2.5]}, expect: {y: [-1, 2]}}
  - {types: {T2: bool}, given: {x: [-0.0, 0.25, nan]}, expect: {y: [false, true, true]}}
  - {types: {T2: float16}, given: {x: [2049, 2051, 65520]}, expect: {y: [2048, 2052, inf]}}
