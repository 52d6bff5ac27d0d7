# yaml-language-server: $schema=spec.schema.json
format: 2
op: RoiAlign
extends: [roundoff, interpolation]
rule: Each region is cut into bins, and a bin is the mean or the greatest of evenly spaced bilinear samples.
source: https://onnx.ai/onnx/operators/onnx__RoiAlign.html
signatures:
  10: {T: [ieee-floats]}
  16: {T: [ieee-floats]}
  22: {T: [floats]}
inputs: {x: T, rois: T, batch_indices: int64}
attributes:
  coordinate_transformation_mode: {type: string, default: "'half_pixel'", since: 16}
  mode: {type: string, default: "'avg'"}
  output_height: {type: int, default: 1}
  output_width: {type: int, default: 1}
  sampling_ratio: {type: int, default: 0}
  spatial_scale: {type: float, default: 1}
outputs: {y: T}
requires:
  x is a batch of images with an element to read: rank(x) == 4 and not anywhere(sizes < 1)
  each region has four coordinates and an index: >
    rank(rois) == 2 and shape(rois)[1] == 4 and rank(batch_indices) == 1 and count(batch_indices) == regions
  there is a bin, and the number of samples is not negative: output_height > 0 and output_width > 0 and sampling_ratio >= 0
  the mode is known: mode == 'avg' or mode == 'max'
shapes: {y: result_shape}
meaning:
  regions: shape(rois)[0]
  sizes: shape(x)[2:]
  bins: "[output_height, output_width]"
  result_shape: "[regions, shape(x)[1], *bins]"
  # half_pixel shifts "the input coordinates by -0.5", and to leave that out is "backward-compatible".
  shifted: version >= 16 and coordinate_transformation_mode == 'half_pixel'
  # From here the axes are the region, the channel, the bin's row and column, the sample, and y or x.
  scaled: reshape(where(isfinite(rois), rois, 0), [regions, 1, 1, 1, 1, 4]) * spatial_scale
  first: take(scaled, [1, 0], -1)
  last: take(scaled, [3, 2], -1)
  extent: last - first
  precision: epsilon(float64) if T == float64 else 2**-24
  doubt: 8 * precision * (abs(first) + abs(last) + 1)
  # "ceil(roi_width / output_width), and likewise for height"
  counts: broadcast(sampling_ratio, shape(extent)) if sampling_ratio > 0 else cast(maximum(ceil(extent / bins), 1), int64)
  n: reshape(prod(counts), [regions, 1, 1, 1, 1])
  nonzero: n
  # A region with fewer samples than another repeats its last one.
  sample: minimum(reshape(range(largest(pad(reshape(n, [regions]), [1, 0], 1))[0]), [-1, 1]), prod(counts) - 1)
  within_bin: concat(sample // take(counts, [1], -1), sample % take(counts, [1], -1), -1)
  bin: concat(grid([*bins, 1, 1], 0), grid([*bins, 1, 1], 1), -1)
  points: first - (0.5 if shifted else 0) + (bin + (within_bin + 0.5) / counts) * extent / bins
  table: sample_filtered(points, doubt, sizes, 'border', 'linear', precision)
  plane: prod(sizes)[0] + 1
  planes: reshape(move(pad(reshape(x, [*shape(x)[:2], plane - 1]), [1, 0], 0), 1, 0), [shape(x)[1], shape(x)[0] * plane])
  members: >
    reshape(move(take(planes, reshape(batch_indices, [regions, 1, 1, 1, 1, 1]) * plane + taps + 1, 1), 0, 1),
    [*result_shape, *shape(taps)[-2:]])
  is_read: all(-1 <= points <= sizes)
  by_sample: "[*result_shape, shape(taps)[-2]]"
  samples: reshape(where(is_read, interpolated, 0), by_sample)
  y: reshape(largest(samples) if mode == 'max' else sum(where(position(samples) < n, samples, 0)) / n, result_shape)
  largest_sample: reshape(largest(reshape(sample_size, by_sample)), result_shape)
  # Ten for a sample's four terms and two axes, and then the mean.
  roundings: reshape((10 if bits(T) > 16 else 6) + (0 * n if mode == 'max' else additions + 1), [regions, 1, 1, 1])
  near_the_cut: any(0 < abs(points + 1) <= doubt or 0 < abs(points - sizes) <= doubt)
  near_a_count: 0 < abs(extent / bins - round(extent / bins)) <= doubt
  on_a_count: fmod(last - first, bins) == 0 and fmod(first * 256, 1) != 0  # a short fraction needs no rounding
corners:
  small-region:
    when: not shifted and anywhere(extent < 1)
    consistent: true
    readings:
      as-given: {why: The prose gives a region no least size.}
      one-element:
        why: The implementation of the paper that the prose cites makes a region at least one element long.
        set: {extent: "maximum(extent, 1)"}
  far-outside:
    when: anywhere(not -1 + doubt < points < sizes - doubt)
    consistent: true
    readings:
      zero: {why: "Nothing is said of it. In the paper's implementation, a sample over one element outside is 0."}
      border: {why: "Nothing is said of it, and nearer samples take the border's value.", set: {is_read: "true"}}
  decided-by-rounding:
    when: >
      reshape(any(reshape(broadcast(near_the_cut or sampling_ratio == 0 and any(near_a_count or on_a_count),
      [*by_sample, 1]), by_sample)), result_shape)
    readings:
      undefined: {why: "Rounding decides how many samples there are, or whether one is read.", undefined: true}
  no-region:
    when: >
      broadcast(reshape(any(not isfinite(rois)), [regions, 1, 1, 1])
      or reshape(any(extent < 0 or sampling_ratio == 0 and extent == 0), [regions, 1, 1, 1]), result_shape)
    readings:
      undefined: {why: "Nothing is said of a region that is reversed, not finite, or has no samples.", undefined: true}
  index-out-of-range:
    when: anywhere(not 0 <= batch_indices < shape(x)[0])
    may_refuse: true
    readings:
      undefined: {why: The index names no image., undefined: true}
  special-neighbour:
    when: anywhere(not isfinite(x)) and reshape(any(reshape(any(not isfinite(members)), by_sample)), result_shape)
    readings:
      undefined: {why: "Nothing says whether an element with no weight is read, nor what NaN does to a maximum.", undefined: true}
accuracy:
  unit: u * largest_sample
  ulps: roundings
  floor: roundings * (u * largest_sample + smallest(T)) + reshape(largest(reshape(misplacement, by_sample)), result_shape)
  source: TOSA dot products
wrong_node_cases:
  test_roialign_aligned_*: Its results are written with four digits.
  test_roialign_mode_max: It takes the greatest of a sample's four weighted terms, where the prose pools the interpolated samples.
families:
  bins:
    why: The shift, the scale and the number of samples each move every sample.
    crossed: [version, mode]
    choices:
      T: [float32]
      mode: [avg, max]
      coordinate_transformation_mode: [null, half_pixel, output_half_pixel]
      bins: {default: {}, one: {output_height: 1, output_width: 1}, unequal: {output_height: 2, output_width: 3}}
      sampling_ratio: [null, 0, 1, 2]
      spatial_scale: [null, 1, 0.25]
      regions:
        inside: {least: 0.5, length: 3}
        small: {least: 2, length: 0.25}
        overhanging: {least: -2.5, length: 7}
      data: [mixed, negative]
    define:
      scale: spatial_scale if present(spatial_scale) else 1
    inputs:
      x: {shape: [3, 2, 7, 9], pattern: data}
      rois: {shape: [4, 4], pattern: positive, fill: "(least + row + where(place < 2, 0, length) + value * length / 4) / scale"}
      batch_indices: {role: index, size: 3, pattern: positive, shape: [4]}
  every-dtype:
    why: Each version and dtype has its own kernel, and a detector has many channels and regions.
    crossed: [version, T]
    choices:
      layout: {channels17: {C: 17, count: 2}, regions: {C: 2, count: 33}}
      form: [constant, fed]
    define: {output_height: 3, output_width: 3, sampling_ratio: 2, spatial_scale: 0.5}
    inputs:
      x: {shape: [2, C, 12, 12], pattern: positive}
      rois: {shape: [count, 4], pattern: positive, fill: "6 * value + where(place < 2, 0, 12)", form: form}
      batch_indices: {role: index, size: 2, pattern: positive, shape: [count], form: form}
  whole-coordinates:
    why: A region whose size is a multiple of the bins has exactly that many samples.
    crossed: [version]
    choices:
      T: [float32]
      coordinate_transformation_mode: [null, output_half_pixel]
    define: {output_height: 2, output_width: 3}
    inputs:
      x: {shape: [1, 2, 8, 9]}
      rois: {shape: [3, 4], fill: "where(place < 2, 0, (row + 1) * (5 - place))"}
      batch_indices: {shape: [3], fill: "0"}
  dynamic:
    why: A detector finds another number of regions in each image, and sometimes none.
    choices:
      T: [float32]
    define: {runs: 3, count: 2 * run % 3, output_height: 2, output_width: 2}
    inputs:
      x: {shape: [2, 2, 6 + run, 7]}
      rois: {shape: [count, 4], pattern: positive, fill: "value + where(place < 2, 0, 4)"}
      batch_indices: {role: index, size: 2, pattern: positive, shape: [count]}
examples:
  - given: {x: [[[[0, 4], [8, 12]]]], rois: [[0, 0, 2, 2]], batch_indices: [0]}
    expect: {y: [[[[6]]]]}
    reject: {y: [[[[9]]]]}
  - given: {x: [[[[0, 4], [8, 12]]]], rois: [[0.5, 0.5, 1.5, 1.5]], batch_indices: [0], mode: "'max'", sampling_ratio: 2}
    expect: {y: [[[[9]]]]}
    reject: {y: [[[[6.75]]]]}
