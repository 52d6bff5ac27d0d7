# yaml-language-server: $schema=spec.schema.json
format: 2
op: GridSample
extends: resampling
rule: The input, read at each point of the grid. A point's coordinates go from -1 to 1, and the last axis comes first.
source: https://onnx.ai/onnx/operators/onnx__GridSample.html
signatures:
  16: {T: [ieee-floats, integers, bool], U: [ieee-floats]}
  20: {T: [ieee-floats, integers, bool], U: [ieee-floats]}
  22: {T: [numbers, bool], U: [floats]}
inputs: {x: T, points: U}
attributes:
  align_corners: {type: int, default: 0}
  mode: {type: string, default: "'bilinear' if version == 16 else 'linear'"}
  padding_mode: {type: string, default: "'zeros'"}
outputs: {y: T}
requires:
  the grid has the batch and the rank of x, and a coordinate for each spatial axis: >
    rank(points) == rank(x) > 2 and shape(points)[0] == shape(x)[0] and shape(points)[-1] == interpolated_axes
  version 16 takes only images: version > 16 or rank(x) == 4
  x has an element to read: not anywhere(sizes < 1)
  the mode is known: nearest or cubic or mode == ('bilinear' if version == 16 else 'linear')
shapes: {y: result_shape}
meaning:
  interpolated_axes: rank(x) - 2
  sizes: shape(x)[2:]
  result_shape: "[*shape(x)[:2], *shape(points)[1:-1]]"
  nearest: mode == 'nearest'
  cubic: mode == ('bicubic' if version == 16 else 'cubic')
  by_point: "[shape(x)[0], 1, *shape(points)[1:-1]]"
  # "Listed from the innermost tensor dimension to the outermost."
  normalized: reshape(take(points, range(interpolated_axes)[::-1], -1), [*by_point, interpolated_axes])
  # The extrema are "the center points of the input's corner pixels", or else their "corner points".
  unnormalized: (normalized + 1) * (sizes - 1) / 2 if align_corners != 0 else ((normalized + 1) * sizes - 1) / 2
  coordinates: unnormalized
  precision: epsilon(float64) if T == float64 and U == float64 else 2**-24
  doubt: 4 * precision * (abs(normalized) + 1) * sizes
  # "The nearest even index when the sampling point falls halfway". A short fraction gets there with no rounding.
  step_doubt: where(version > 16 and fmod(normalized * 256, 1) == 0 and abs(normalized) < 16, 0, doubt)
  padding: >
    'reflection-aligned' if padding_mode == 'reflection' and align_corners != 0 else padding_mode
  table: >
    sample_nearest(coordinates, step_doubt, sizes, padding) if nearest else
    sample_filtered(coordinates, doubt, sizes, padding, 'cubic' if cubic else 'linear', precision)
  # Each image's channels, with a 0 before each for the taps that read nothing.
  plane: prod(sizes)[0] + 1
  planes: reshape(move(pad(reshape(x, [*shape(x)[:2], plane - 1]), [1, 0], cast(0, T)), 1, 0), [shape(x)[1], shape(x)[0] * plane])
  members: reshape(move(take(planes, grid(shape(taps), 0) * plane + taps + 1, 1), 0, 1), [*result_shape, count(taps)])
  # "Intermediate values are computed as floating point and cast to integer at the end."
  whole: trunc(real)
  least_whole: trunc(real - error)
  greatest_whole: trunc(real + error)
corners:
  cubic-past-the-border:
    when: cubic and padding_mode == 'border' and anywhere(abs(normalized) > 1)
    consistent: true
    readings:
      each-tap: {why: "The prose cites PyTorch, which gives each tap past the border the border's value."}
      the-point:
        why: The prose says to "use border values for out-of-bound grid locations".
        set: {coordinates: "where(abs(normalized) > 1, minimum(maximum(unnormalized, 0), sizes - 1), unnormalized)"}
  no-point:
    when: >
      broadcast(reshape(any(not isfinite(normalized) or padding_mode == 'reflection' and doubt > 0.25), by_point), result_shape)
    readings:
      undefined: {why: "Nothing is said of a NaN or an infinity, and this far out rounding decides a reflection.", undefined: true}
wrong_node_cases:
  test_gridsample_bicubic: Its results are written with four digits.
families:
  modes:
    why: The filter, the padding and the alignment act together near the border and past it.
    crossed: [version, filter, padding_mode]
    choices:
      T: [float32]
      U: [float32]
      filter:
        default: {}
        linear: {mode: "'bilinear' if version == 16 else 'linear'"}
        nearest: {mode: "'nearest'"}
        cubic: {mode: "'bicubic' if version == 16 else 'cubic'"}
      padding_mode: [null, zeros, border, reflection]
      align_corners: [null, 0, 1]
      image: {unequal: [4, 7], square: [5, 5]}
    inputs:
      x: {shape: [2, 2, image], pattern: positive}
      points: {shape: [2, 3, 9, 2], fill: value * (1.5 if version < 22 else 2.5)}
  places:
    why: Points on elements, half-way between them, on the border and many reflections away each have a path of their own.
    opsets: [16, newest]
    crossed: [filter, padding_mode, align_corners, spread]
    choices:
      T: [float32]
      U: [float32]
      filter: &named-filters
        linear: {mode: "'bilinear' if version == 16 else 'linear'"}
        nearest: {mode: "'nearest'"}
        cubic: {mode: "'bicubic' if version == 16 else 'cubic'"}
      padding_mode: [zeros, border, reflection]
      align_corners: [0, 1]
      spread:
        ties: {extent: 1.5, steps: 8, image: [4 + align_corners, 8 + align_corners]}
        far: {extent: 9, steps: 1024, image: [3, 4]}
        one-row: {extent: 2, steps: 1024, image: [1, 3]}
    inputs:
      x: {shape: [1, 1, image], pattern: positive}
      points: {shape: [1, 6, 11, 2], fill: round(value * extent * steps) / steps}
  very-far:
    why: A coordinate too large for an integer is still past the border.
    opsets: [newest]
    choices:
      T: [float32]
      U: [float32]
      filter: *named-filters
      padding_mode: [zeros, border]
    inputs:
      x: {shape: [1, 1, 3, 4], pattern: positive}
      points: {shape: [1, 4, 6, 2], fill: "value * where(row % 3 == place, 2.0**40, 1)"}
  ranks:
    why: From version 20 the input may have any number of spatial axes.
    opsets: [20, newest]
    crossed: [image, filter]
    choices:
      T: [float32]
      U: [float32]
      image: {1d: [5], 3d: [3, 4, 5]}
      filter: *named-filters
      padding_mode: [zeros, border, reflection]
      align_corners: [0, 1]
    inputs:
      x: {shape: [2, 2, image], pattern: positive}
      points: {shape: [2, 7 - image, count(image)], fill: 1.25 * value}
  every-dtype:
    why: Each pair of dtypes has its own kernel.
    crossed: [version, T, U]
    define:
      copies: T == bool or U == float16 and isinteger(T)
      mode: "'nearest' if copies else 'bilinear' if version == 16 else 'linear'"
    inputs:
      x:
        shape: [1, 2, 3, 5]
        pattern: varied if copies else positive
        fill: value if copies or isfloat(T) else 12 * value + place
      points: {shape: [1, 3, 4, 2]}
  channels:
    why: Kernels take channels in blocks, split an image among threads, and may keep a constant grid's weights.
    opsets: [newest]
    choices:
      T: [ieee-floats]
      filter: *named-filters
      layout: {channels17: {x_shape: [1, 17, 4, 5], size: [3, 5]}, image: {x_shape: [2, 3, 35, 67], size: [9, 33]}}
      form: [constant, fed]
    require: [U == T]
    inputs:
      x: {shape: x_shape}
      points: {shape: ["x_shape[0]", size, 2], form: form}
  special-values:
    why: A NaN must reach the points that give it weight, and neither it nor an infinity those far from it.
    opsets: [newest]
    choices:
      T: [float32]
      U: [float32]
      filter: *named-filters
      special: [with_nan, with_inf]
    inputs:
      x: {shape: [1, 2, 6, 7], pattern: special}
      points: {shape: [1, 8, 9, 2], fill: 1.5 * value}
  dynamic:
    why: A compiled program must not remember an earlier run, and an empty grid or batch gives an empty result.
    choices:
      T: [float32]
      U: [float32]
      changing: {batch: {N: (run + 2) % 3}, image: {size: [3 + run, 6 - run]}, grid: {rows: (run + 2) % 3}}
    define: {runs: 3, N: 1, size: [4, 5], rows: 2}
    inputs:
      x: {shape: [N, 2, size]}
      points: {shape: [N, rows, 5, 2]}
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [newest]
    strength: 3
    choices:
      T: [float32]
      U: [float32]
      layout:
        channels67: {x_shape: [2, 67, 4, 5], size: [3, 5]}
        long-rows: {x_shape: [1, 2, 3, 259], size: [5, 9]}
        many-points: {x_shape: [2, 1, 5, 7], size: [4, 259]}
      filter: *named-filters
      padding_mode: [zeros, border, reflection]
      align_corners: [0, 1]
    inputs:
      x: {shape: x_shape, pattern: positive}
      points: {shape: ["x_shape[0]", size, 2], fill: 1.5 * value}
examples:
  - given: {x: [[[[1, 3], [5, 7]]]], points: [[[[0, 0], [0.5, -0.5], [1, 1]]]]}
    expect: {y: [[[[4, 3, 1.75]]]]}
    reject: {y: [[[[4.001, 5, 7]]]]}
  - given: {x: [[[1, 3, 9]]], points: [[[-3.5], [1.5]]], align_corners: 1, padding_mode: "'reflection'"}
    expect: {y: [[[6, 6]]]}
    reject: {y: [[[1, 9]]]}
  - given: {x: [[[1, 3, 9]]], points: [[[-0.5], [0.5]]], align_corners: 1, mode: "'nearest'"}
    expect: {y: [[[1, 9]]]}
    reject: {y: [[[3, 3]]]}
