# yaml-language-server: $schema=spec.schema.json
format: 2
op: SpaceToDepth
extends: depth-and-space
rule: Square blocks of the image become channels. It undoes DepthToSpace of the same mode.
source: https://onnx.ai/onnx/operators/onnx__SpaceToDepth.html
signatures:
  1: {T: [ieee-floats, integers, bool]}
  13: {T: [numbers, bool]}
  28: {T: [numbers, bool]}
lowest_opset: 7
attributes:
  mode: {since: 28}  # before that, DepthToSpace's prose calls this op its reverse, and its default is DCR
requires:
  the image divides into blocks: not anywhere(shape(x)[2:] % blocksize != 0)
shapes: {y: result_shape}
# The orders are those of version 28's function body.
meaning:
  channels: shape(x)[1]
  height: shape(x)[2] // blocksize
  width: shape(x)[3] // blocksize
  result_shape: "[images, channels * blocksize**2, height, width]"
  blocks: reshape(x, [images, channels, height, blocksize, width, blocksize])
  y: reshape(transpose(blocks, [0, 1, 3, 5, 2, 4] if channel_first else [0, 3, 5, 1, 2, 4]), result_shape)
examples:
  - given: {x: [[[[0, 1], [2, 3]], [[4, 5], [6, 7]]]], blocksize: 2}
    expect: {y: [[[[0]], [[4]], [[1]], [[5]], [[2]], [[6]], [[3]], [[7]]]]}
  - given: {x: [[[[0, 1], [2, 3]], [[4, 5], [6, 7]]]], blocksize: 2, mode: "'CRD'"}
    expect: {y: [[[[0]], [[1]], [[2]], [[3]], [[4]], [[5]], [[6]], [[7]]]]}
families:
  every-dtype: &wide {define: {shape: "sizes * [1, 1, blocksize, blocksize]"}}
  blocks: *wide
  sizes: *wide
