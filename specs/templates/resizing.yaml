# What Resize and Upsample share. The definitions here are those of a version with `scales` and `mode` alone.
extends: resampling
lowest_opset: 7
attributes:
  mode: {type: string, default: "'nearest'"}
outputs: {y: T}
requires:
  x is no scalar: rank(x) > 0
  there is a scale or a size for each axis, and none is negative: >
    count(numerators) == count(resized) and not anywhere(not 0 <= numerators < inf)
  the mode is known: mode == 'nearest' or mode == 'linear' or mode == 'cubic' and version >= 11
shapes: {y: result_shape}
meaning:
  resized: range(rank(x))
  old: take(shape(x), resized, 0)
  numerators: scales
  denominators: 0 * old + 1
  new: cast(floor(old * scales), int64)
  result_shape: scatter(shape(x), resized, new, 0)
  transform: "'asymmetric'"
  rounding: "'floor'"
  crop: "[*0 * old, *0 * old + 1]"
  # The scale that the coordinates use.
  above: numerators
  below: denominators
  coordinates: resize_coordinates(transform, old, new, above, below, crop)
  nearest: mode == 'nearest'
  table: resize_nearest(coordinates, shape(x), resized, new, rounding) if nearest else filtered
  filtered: resize_filtered(coordinates, shape(x), resized, new, mode, 0, denominators, false)
  interpolated_axes: maximum(sum(above != below or old != new)[0], 1)
  kept: rank(x) + 2 - rank(table)  # the leading axes that the table leaves out
  members: take(pad(reshape(x, [*shape(x)[:kept], prod(shape(x)[kept:])[0]]), [1, 0], cast(0, T)), taps + 1, kept)
corners:
  no-coordinates-given:
    until: 10
    when: "true"
    consistent: true
    readings:
      asymmetric: {why: "The prose gives only the shape. ONNX's version converter makes it asymmetric, rounding down."}
      half-pixel:
        why: The prose gives only the shape, and this is what version 11 does by default.
        set: {transform: "'half_pixel'", rounding: "'round_prefer_floor'"}
      half-pixel-up:
        why: The same, with each result taken from the element whose square holds its centre.
        set: {transform: "'half_pixel'", rounding: "'round_prefer_ceil'"}
      rounded-up:
        why: The prose gives only the shape, and in shrinking no element is more the result's own than the next.
        set: {rounding: "'floor' if anywhere(numerators > 1) else 'ceil'"}
  fractional-length:
    when: transform != 'half_pixel_symmetric' and anywhere(old * numerators != new * denominators)
    consistent: true
    readings:
      given-scale: {why: "The scale is an operand, and ONNX's node cases use it in the coordinates."}
      ratio-of-lengths:
        why: The prose defines the scale in the coordinates as length_resized / length_original.
        set: {above: "maximum(new, 1)", below: "maximum(old, 1)"}
  scale-of-zero:
    when: anywhere(numerators == 0 and denominators > 0)
    may_refuse: true
    readings:
      empty: {why: "A scale must be greater than 0, and a size of 0 for an axis that has elements implies one of 0."}
  rounded-length:
    when: present(scales) and count(scales) > 0 and anywhere(floor(cast(old * scales, float32)) != floor(old * scales))
    readings:
      undefined:
        why: The length times the scale is just under a whole number, which it reaches in float32.
        undefined: true
        any_size: [y]
families:
  scaled:
    why: Without a coordinate transformation, whole scales still fix the nearest element, and one reading must fit all.
    opsets: [7, 9, 10]
    main_dtypes: [float32]
    choices:
      mode: [null, nearest, linear]
      factors: {double: [2, 2], unequal: [3, 2], one-axis: [1, 4], fractions: [1.5, 2.25], nearly-same: [1.125, 1]}
      layout:
        channels-first: {x_shape: [2, 3, 5, 6], scales: [1, 1, factors]}
        channels-last: {x_shape: [1, 4, 4, 3], scales: [1, factors, 1]}
        matrix: {x_shape: [7, 3], scales: factors}
        volume: {x_shape: [1, 1, 2, 3, 4], scales: [1, 1, 2, factors]}
      parameters: [constant, fed]
    require: [T != bool or absent(mode) or mode == 'nearest']
    inputs:
      x: {shape: x_shape, pattern: positive, fill: value if isfloat(T) or T == bool else 12 * value + place}
      scales: {form: parameters}
