# yaml-language-server: $schema=spec.schema.json
format: 2
op: CenterCropPad
rule: The middle of x, or x amid zeros, in the given sizes. An odd element is removed or added at the end.
source: https://onnx.ai/onnx/operators/onnx__CenterCropPad.html
signatures:
  18: {T: [numbers, bool], Tind: [int32, int64]}
inputs:
  x: T
  sizes: {type: Tind, shape: list}
attributes:
  axes: {type: ints}
outputs: {y: T}
requires:
  the axes are among those of x: not anywhere(not -rank(x) <= listed < rank(x))
  no axis is repeated: not anywhere(sort(along)[1:] == sort(along)[:-1])
  there is one size for each axis, and none is negative: count(sizes) == count(listed) and not anywhere(sizes < 0)
shapes: {y: lengths}
meaning:
  listed: axes if present(axes) else range(rank(x))
  along: listed % rank(x)
  lengths: scatter(shape(x), along, sizes, 0)
  growth: lengths - shape(x)
  before: where(growth < 0, -(-growth // 2), growth // 2)
  y: take(pad(reshape(x, [-1]), [0, 1], 0), padded_places(shape(x), before, growth - before, 'constant'), 0)
wrong_body:
  "*-int32/*": The body takes Max of the int32 sizes and an int64 shape, which is not valid.
examples:
  - {given: {x: [1, 2, 3, 4, 5], sizes: [2]}, expect: {y: [2, 3]}, reject: {y: [3, 4]}}
  - {given: {x: [[1, 2]], sizes: [5], axes: [-1]}, expect: {y: [[0, 1, 2, 0, 0]]}}
families:
  every-dtype:
    why: A copy must keep every bit, with either type of size.
    define: {sizes: [6, 14]}
    inputs:
      x: {shape: [3, 19], pattern: varied}
  axes:
    why: An odd difference is rounded toward 0 for cropping and for padding alike, and the sizes follow the order of the axes.
    choices:
      T: [float32]
      Tind: [int64]
      axes: [null, [0], [1], [-1], [0, 1], [2, 0], [-3, -2], [0, 1, 2], [1, 2, 0]]
      shape: {unequal: [5, 6, 7], square: [4, 4, 4]}
      change:
        same: [0, 0, 0]
        even-crop: [-2, -2, -2]
        odd-crop: [-3, -1, -3]
        even-pad: [2, 4, 2]
        odd-pad: [3, 1, 5]
        crop-and-pad: [-1, 3, -2]
        pad-and-crop: [1, -3, 0]
      size_form: [constant, fed, node]
    define:
      listed: axes % 3 if present(axes) else range(3)
      sizes: take(shape, listed, 0) + change[:count(listed)]
    inputs:
      x: {shape: shape, pattern: positive}
      sizes: {form: size_form}
  extents:
    why: Large images are split among threads, and shapes and sizes may be empty or change.
    choices:
      T: [float32, uint8]
      Tind: [int64]
      layout:
        image: {shape: [131, 67, 3], sizes: [96, 96], axes: [0, 1]}
        vector: {shape: [9], sizes: [1]}
        from-nothing: {shape: [2, 0], sizes: [2, 3]}
        to-nothing: {shape: [2, 3], sizes: [3, 0]}
        dynamic: {shape: [2 + 2 * run, 7 - 3 * run], sizes: [3, 4], runs: 3}
        moving-sizes: {shape: [4, 5], sizes: [2 + 2 * run, 7 - 3 * run], runs: 3}
    inputs:
      x: {shape: shape, pattern: varied}
      sizes: {form: fed}
