# yaml-language-server: $schema=spec.schema.json
format: 2
op: DepthToSpace
extends: depth-and-space
rule: Channels become square blocks of the image. The mode says whether a block's channels lie apart (DCR) or together (CRD).
source: https://onnx.ai/onnx/operators/onnx__DepthToSpace.html
signatures:
  1: {T: [ieee-floats, integers, bool]}
  11: {T: [ieee-floats, integers, bool]}
  13: {T: [numbers, bool]}
  28: {T: [numbers, bool]}
lowest_opset: 7
attributes:
  mode: {since: 11}  # version 1 gives no order, and version 11 names the one that it had DCR
requires:
  the channels divide into blocks: shape(x)[1] % blocksize**2 == 0
shapes: {y: result_shape}
# The prose's own reshapes and transpositions.
meaning:
  channels: shape(x)[1] // blocksize**2
  height: shape(x)[2]
  width: shape(x)[3]
  result_shape: "[images, channels, height * blocksize, width * blocksize]"
  dcr: transpose(reshape(x, [images, blocksize, blocksize, channels, height, width]), [0, 3, 4, 1, 5, 2])
  crd: transpose(reshape(x, [images, channels, blocksize, blocksize, height, width]), [0, 1, 4, 2, 5, 3])
  y: reshape(crd if channel_first else dcr, result_shape)
examples:
  - given: {x: [[[[0]], [[1]], [[2]], [[3]], [[4]], [[5]], [[6]], [[7]]]], blocksize: 2}
    expect: {y: [[[[0, 2], [4, 6]], [[1, 3], [5, 7]]]]}
  - given: {x: [[[[0]], [[1]], [[2]], [[3]], [[4]], [[5]], [[6]], [[7]]]], blocksize: 2, mode: "'CRD'"}
    expect: {y: [[[[0, 1], [2, 3]], [[4, 5], [6, 7]]]]}
families:
  every-dtype: &deep {define: {shape: "sizes * [1, blocksize**2, 1, 1]"}}
  blocks: *deep
  sizes: *deep
