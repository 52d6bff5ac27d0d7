# yaml-language-server: $schema=spec.schema.json
format: 2
op: MaxRoiPool
extends: pooled-maximum
rule: Each region is rounded to whole elements and cut into bins, and a bin is the greatest element that it overlaps.
source: https://onnx.ai/onnx/operators/onnx__MaxRoiPool.html
signatures:
  1: {T: [ieee-floats]}
  22: {T: [floats]}
lowest_opset: 7
inputs: {x: T, rois: T}
attributes:
  pooled_shape: {type: ints, required: true}
  spatial_scale: {type: float, default: 1}
outputs: {y: T}
requires:
  x is a batch of images: rank(x) == 4
  each region has an index and four coordinates: rank(rois) == 2 and shape(rois)[1] == 5
  there are rows and columns of bins: count(pooled_shape) == 2 and not anywhere(pooled_shape < 1)
shapes: {y: result_shape}
# The prose gives only the operands and the shape. The bins are those of Fast R-CNN's layer, which the op stands for.
meaning:
  by_region: "[shape(rois)[0], 1, 1, 1]"
  result_shape: "[shape(rois)[0], shape(x)[1], *pooled_shape]"
  image: take(rois, [0], 1)
  scaled: take(rois, [1, 2, 3, 4], 1) * spatial_scale
  from_a_tie: abs(abs(fmod(scaled, 1)) - 0.5)
  whole: trunc(scaled + where(scaled < 0, -0.5, 0.5))
  taps: region_taps(whole, shape(x)[2:], pooled_shape, false)
  inside: reshape(taps, [shape(rois)[0], 1, *shape(taps)[1:]]) >= 0
  plane: prod(shape(x)[2:])[0] + 1
  planes: reshape(move(pad(reshape(x, [*shape(x)[:2], plane - 1]), [1, 0], neutral), 1, 0), [shape(x)[1], shape(x)[0] * plane])
  start: reshape(cast(where(is_image, image, 0), int64), by_region) * plane + 1
  members: move(take(planes, start + taps, 1), 0, 1)
  is_image: 0 <= image < shape(x)[0] and image == floor(image)
  y: pooled
  rounded_taps: region_taps(whole, shape(x)[2:], pooled_shape, true)
  rounded_up: reshape(largest(move(take(planes, start + rounded_taps, 1), 0, 1)), result_shape)
corners:
  coordinate-at-a-tie:
    when: anywhere(from_a_tie == 0)
    consistent: true
    readings:
      away-from-zero: {why: "The prose does not say how a coordinate is rounded, and this is C's round."}
      to-even: {why: "The prose does not say how a coordinate is rounded, and this is ONNX's Round.", set: {whole: round(scaled)}}
  edge-at-an-element:
    when: rounded_up > pooled
    readings:
      rounded:
        why: The size of a bin may be rounded, and the bin then overlaps the next element.
        between: {y: [pooled, rounded_up]}
  no-bin:
    when: >
      broadcast(reshape(not any(taps >= 0), [shape(rois)[0], 1, *pooled_shape])
      or reshape(any(not isfinite(scaled) or 0 < from_a_tie <= 2**-23 * abs(scaled)), by_region), result_shape)
    readings:
      undefined: {why: "Nothing is said of a bin outside the image, and next to a tie rounding decides the region.", undefined: true}
  index-out-of-range:
    when: anywhere(not is_image)
    may_refuse: true
    readings:
      undefined: {why: The index names no image., undefined: true}
families:
  bins:
    why: Bins overlap where they do not divide a region, and a region may be smaller than its bins or pass the border.
    crossed: [version]
    main_dtypes: [float32]
    choices:
      pooled_shape: [[1, 1], [2, 2], [2, 3], [7, 7]]
      spatial_scale: [null, 1, 0.25]
      regions:
        inside: {least: 0.5, length: 5}
        small: {least: 2, length: 1}
        overhanging: {least: -2.5, length: 10}
      data: [mixed, negative]
      form: [constant, fed]
    define:
      scale: spatial_scale if present(spatial_scale) else 1
    inputs:
      x: {shape: [3, 2, 9, 11], pattern: data}
      rois:
        shape: [4, 5]
        pattern: positive
        fill: where(place == 0, (row + 2) % 3, (least + row + where(place < 3, 0, length) + value * length / 4) / scale)
        form: form
  dynamic:
    why: A detector finds another number of regions in each image.
    choices:
      T: [float32]
    define: {runs: 3, pooled_shape: [2, 2]}
    inputs:
      x: {shape: [2, 17, 6 + run, 7]}
      rois: {shape: [1 + 2 * run % 3, 5], pattern: positive, fill: "where(place == 0, row % 2, value + where(place < 3, 0, 4))"}
examples:
  - given: {x: [[[[-1, -5, -2, 9], [-4, -3, -6, 9]]]], rois: [[0, 0, 0, 4.2, 2]], pooled_shape: [1, 2], spatial_scale: 0.5}
    expect: {y: [[[[-1, -2]]]]}
    reject: {y: [[[[0, 9]]]]}
