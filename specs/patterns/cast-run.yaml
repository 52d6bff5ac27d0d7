format: 1
pattern: cast-run
why: Two Casts in a row become one, or none, although the dtype between them may lose something.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/insert_cast_transformer.cc
  - https://github.com/microsoft/onnxruntime/pull/17953
  - https://github.com/microsoft/onnxruntime/issues/17565
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/nop_elimination.cpp
choices:
  middle: [int32, float16]
  from:
    float32: {first: float32, numbers: [0.5, -0.75, 2, 0, 100.3, -2.5, 1.0009765625, 1e-9]}
    float64: {first: float64, numbers: [0.5, -0.75, 2, 0, 100.3, -2.5, 1.000000001, 1e-50]}
    float16: {first: float16, numbers: [0.5, -0.75, 2, 0, 100.3, -2.5, 1.0009765625]}
    int64: {first: int64, numbers: [0, 1, -3, 256, 2049, 200, -129]}
    int32: {first: int32, numbers: [0, 1, -3, 256, 2049, 200, -129]}
    int8: {first: int8, numbers: [0, 1, -3, 127, -128]}
    uint8: {first: uint8, numbers: [0, 1, 3, 200, 255]}
  through: [float64, float32, bfloat16, int64, uint32, int16, int8, uint8, bool]
  end: [float64, float32, int64, uint8, bool]
  wide: {int32-float32: {long: int32, short: float32}, int64-float32: {long: int64, short: float32}, int64-float64: {long: int64, short: float64}, int64-int32: {long: int64, short: int32}}
shared: [middle]
inputs:
  x: {value: [[0.5, -0.75, 2, 0], [100.3, -2.5, 1.0009765625, 1e-9]]}
graph: |
  between = Cast <to = $middle> (x)
  y = Cast <to = $T> (between)
variants:
  there-and-back:
    why: The second Cast is no output, so both may go.
    inputs: {x: {type: $first, value: $numbers}}
    graph: |
      between = Cast <to = $through> (x)
      back = Cast <to = $first> (between)
      y = Concat <axis = 0> (back, x)
  two-ways:
    why: One Cast feeds two, of which only one leads back.
    near_misses: true
    graph: |
      between = Cast <to = $float64> (x)
      back = Cast <to = $T> (between)
      y = Neg(back)
      other = Cast <to = $int32> (between)
  three:
    graph: |
      whole = Cast <to = $int32> (x)
      half = Cast <to = $float16> (whole)
      y = Cast <to = $end> (half)
  large-integers:
    inputs: {x: {type: $long, value: [16777217, -16777219, "highest(T) // 2", 3]}}
    graph: |
      between = Cast <to = $short> (x)
      back = Cast <to = $long> (between)
      y = Sub(back, x)
