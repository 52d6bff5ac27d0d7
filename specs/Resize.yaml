# yaml-language-server: $schema=spec.schema.json
format: 2
op: Resize
extends: [resizing, resizes]
rule: Each result is the input's nearest element, or a linear or cubic interpolation, at its transformed coordinate.
source: https://onnx.ai/onnx/operators/onnx__Resize.html
signatures:
  10: {T: [ieee-floats, integers, bool]}
  11: {T: [ieee-floats, integers, bool], U: [float32, float16, float64]}
  13: {T: [numbers, bool], U: [float32, float16, float64]}
  18: {T: [numbers, bool], U: [float32, float16, float64]}
  19: {T: [numbers, bool], U: [float32, float16, float64]}
inputs:
  x: T
  roi: {type: U, shape: list, optional: true, since: 11}
  scales: {type: float32, shape: list, optional: true}
  sizes: {type: int64, shape: list, optional: true, since: 11}
attributes:
  antialias: {type: int, default: 0, since: 18}
  axes: {type: ints, since: 18}
  coordinate_transformation_mode: {type: string, default: "'half_pixel'", since: 11}
  cubic_coeff_a: {type: float, default: -0.75, since: 11}
  exclude_outside: {type: int, default: 0, since: 11}
  extrapolation_value: {type: float, default: 0, since: 11}
  keep_aspect_ratio_policy: {type: string, default: "'stretch'", since: 18}
  nearest_mode: {type: string, default: "'round_prefer_floor'", since: 11}
requires:
  before version 13, scales and roi are inputs even if they are empty: >
    version >= 13 or present(scales) and (present(roi) or version == 10)
  either scales or sizes is given: by_sizes != (present(scales) and count(scales) > 0)
  the axes are different ones of x: >
    absent(axes) or not anywhere(not -rank(x) <= axes < rank(x)) and not anywhere(sort(resized)[1:] == sort(resized)[:-1])
  tf_half_pixel_for_nn is a mode of version 11, and half_pixel_symmetric one from version 19: >
    (transform != 'tf_half_pixel_for_nn' or version == 11) and (transform != 'half_pixel_symmetric' or version >= 19)
  an empty axis stays empty: not by_sizes or not anywhere(old == 0 and sizes > 0)
  a crop has a start and an end for each axis: not cropping or present(roi) and count(roi) == 2 * count(resized)
meaning:
  resized: axes % rank(x) if present(axes) else range(rank(x))
  by_sizes: present(sizes) and count(sizes) > 0
  policy: keep_aspect_ratio_policy if version >= 18 else 'stretch'
  # To keep the aspect ratio, every axis takes the scale of the one whose scale is least or greatest.
  preference: sizes / old if policy == 'not_smaller' else -sizes / old
  deciding: position(old) if policy == 'stretch' else 0 * old + largest(where(preference == largest(preference), position(old), 0))
  numerators: take(sizes, deciding, 0) if by_sizes else scales
  denominators: take(old, deciding, 0) if by_sizes else 0 * old + 1
  cropping: transform == 'tf_crop_and_resize'
  crop: roi if cropping else [*0 * old, *0 * old + 1]  # it "only takes effect" then
  # "round_int(scale * in_size[d])", with halves up; or "floor(input_dimension * (roi_end - roi_start) * scale)".
  new: >
    (2 * numerators * old + denominators) // (2 * denominators) if by_sizes else
    cast(floor(old * (crop[count(old):] - crop[:count(old)]) * scales), int64)
  transform: coordinate_transformation_mode if version >= 11 else 'asymmetric'
  rounding: nearest_mode if version >= 11 else 'floor'
  # "Stretching the resampling filter by a factor max(1, 1 / scale)."
  stretches: maximum(below / above, 1) if version >= 18 and antialias != 0 else 0 * old + 1
  filtered: >
    resize_filtered(coordinates, shape(x), resized, new, mode, cubic_coeff_a, stretches,
    version >= 11 and exclude_outside != 0)
  interpolated_axes: maximum(sum(above != below or old != new or crop[count(old):] - crop[:count(old)] != 1)[0], 1)
  outside: resize_outside(coordinates, shape(x), resized, new)
  is_sampled: not cropping or outside < 1
  y: where(is_sampled, resampled, cast(extrapolation_value, T)) if cropping else resampled
corners:
  on-the-border:
    when: cropping and outside == 0.5
    readings:
      inside: {why: Rounding the coordinate decides whether it is within the input.}
      outside: {why: Rounding the coordinate decides whether it is within the input., set: {is_sampled: "false"}}
examples:
  - {given: {x: [1, 2, 3, 4], sizes: [2]}, expect: {y: [1, 3]}, reject: {y: [2, 4]}}
  - {given: {x: [0, 4], scales: [2], mode: "'linear'"}, expect: {y: [0, 1, 3, 4]}, reject: {y: [-1, 2, 3.0001, 5]}}
  - given: {x: [0, 0, 32, 0], sizes: [7], mode: "'cubic'", coordinate_transformation_mode: "'align_corners'"}
    expect: {y: [0, -3, 0, 19, 32, 19, 0]}
  - given: {x: [0, 8, 0, 16], sizes: [2], mode: "'linear'", antialias: 1}
    expect: {y: [3, 9]}
    reject: {y: [4, 8]}
  - given:
      {x: [1, 2, 3], roi: [0.5, 1.5], sizes: [3], coordinate_transformation_mode: "'tf_crop_and_resize'", extrapolation_value: 9}
    expect: {y: [2, 3, 9]}
    reject: {y: [1, 9, 3]}
  - given: {x: [[1, 2]], sizes: [2, 9], keep_aspect_ratio_policy: "'not_larger'"}
    expect: {y: [[1, 1, 2, 2], [1, 1, 2, 2]]}
