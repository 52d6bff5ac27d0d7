# yaml-language-server: $schema=spec.schema.json
format: 2
op: AffineGrid
rule: Each matrix applied to a grid of evenly spaced points from -1 to 1, whose coordinates go x, y and z.
source: https://onnx.ai/onnx/operators/onnx__AffineGrid.html
signatures:
  20: {T: [floats]}
inputs:
  theta: T
  target: {type: int64, shape: list}
attributes:
  align_corners: {type: int, default: 0}
outputs: {y: T}
requires:
  the target size is that of a batch of images or volumes: 2 <= axes <= 3 and not anywhere(target < 0)
  there is a matrix for each of them: rank(theta) == 3 and not anywhere(shape(theta) != [target[0], axes, axes + 1])
shapes: {y: "[shape(theta)[0], *target[2:], axes]"}
meaning:
  axes: count(target) - 2
  result_shape: "[shape(theta)[0], *target[2:], axes]"
  lengths: target[:1:-1]  # x, the last axis, comes first
  strides: >
    [1, lengths[0]] if axes == 2 else [1, lengths[0], lengths[0] * lengths[1]]
  indices: reshape(range(prod(lengths)[0]), [prod(lengths)[0], 1]) // strides % lengths
  alone: 0
  # The extrema are "the centers of the corner pixels", or else their "outer edge".
  positions: >
    where(lengths == 1, alone, 2 * indices / (lengths - 1) - 1) if align_corners != 0 else (2 * indices + 1) / lengths - 1
  rows: reshape(theta, [shape(theta)[0], 1, axes, axes + 1])
  y: reshape(contract(reshape(pad(positions, [0, 1], 1), [prod(lengths)[0], 1, axes + 1]), rows), result_shape)
  mass: reshape(sum(abs(theta)), [shape(theta)[0], *broadcast(1, [axes]), axes])
corners:
  one-aligned-point:
    when: align_corners != 0 and anywhere(lengths == 1)
    consistent: true
    readings:
      middle: {why: "The prose puts one element at both -1 and 1, and PyTorch, which it cites, takes 0."}
      first: {why: Evenly spaced points start at -1., set: {alone: -1}}
      last: {why: Evenly spaced points end at 1., set: {alone: 1}}
      function-body: {why: "The body's step is 2 / 0, which it multiplies by 0.", set: {alone: nan}}
  special-matrix:
    when: anywhere(not isfinite(theta)) and broadcast(not isfinite(mass), result_shape)
    readings:
      undefined: {why: Rounding decides whether the middle position is 0., undefined: true}
accuracy:
  unit: epsilon(T) / 2 * mass
  ulps: 7 + axes  # six roundoffs in a position, and one for each term
  floor: 4 * smallest(T)
  source: TOSA dot products
wrong_body:
  AffineGrid/*/grids/*/unequal_*N1: &squeezed In two dimensions, the body squeezes every axis of 1, and so loses a batch of one.
  AffineGrid/*/grids/*/square_*N1: *squeezed
  AffineGrid/*/grids/*/wide_*N1: *squeezed
  AffineGrid/*/grids/*/one-row_*N1: *squeezed
families:
  grids:
    why: The order of the coordinates and the alignment decide every point, and only a square grid hides the first.
    main_dtypes: [float32]
    choices:
      image: {unequal: [3, 5], square: [4, 4], one-row: [1, 6], wide: [7, 67], volume: [2, 3, 4], cube: [3, 3, 3]}
      align_corners: [null, 0, 1]
      N: [1, 3]
      parameters: [constant, fed]
    define: {target: [N, 2, image]}
    inputs:
      theta: {shape: [N, count(image), count(image) + 1]}
      target: {form: parameters}
  dynamic:
    why: A compiled program must not remember the grid of an earlier run.
    choices:
      T: [float32]
      align_corners: [0, 1]
    define: {runs: 3, target: [2, 1, 2 + run, 6 - run]}
    inputs:
      theta: {shape: [2, 2, 3]}
      target: {form: fed}
examples:
  - given: {theta: [[[2, 0, 0], [0, 1, 3]]], target: [1, 1, 1, 2]}
    expect: {y: [[[[-1, 3], [1, 3]]]]}
    reject: {y: [[[[-2, 2], [2, 3.0001]]]]}
  - given: {theta: [[[1, 0, 0], [0, 1, 0]]], target: [1, 1, 2, 2], align_corners: 1}
    expect: {y: [[[[-1, -1], [1, -1]], [[-1, 1], [1, 1]]]]}
