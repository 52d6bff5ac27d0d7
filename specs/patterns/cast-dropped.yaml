format: 1
pattern: cast-dropped
why: A Cast is dropped where it changes nothing, or where only a shape or the zeros of its result seem to matter.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/pre_shape_node_elimination.cc
  - https://github.com/openvinotoolkit/openvino/blob/master/src/common/transformations/src/transformations/common_optimizations/nop_elimination.cpp
  - https://github.com/microsoft/onnxruntime/issues/32416
choices:
  use:
    shape: {to: int32, reader: Shape(cast)}
    nonzero: {to: int32, reader: NonZero(cast)}
    same: {to: float32, reader: "Mul(cast, x)"}
    greater: {to: int32, reader: "Greater(cast, whole)"}
    arg-max: {to: int32, reader: ArgMax <axis = 1> (cast)}
    gather: {to: int32, reader: "Gather(table, cast)"}
shared: [use]
inputs:
  x: {value: [[0.5, 2.25, 2.75, 0], [-0.75, -2.5, 1, 1.5]]}
constants:
  whole: {type: int32, value: 1}
  table: {shape: [5]}
graph: |
  made = Neg(x)
  cast = Cast <to = $to> (made)
  y = $reader
