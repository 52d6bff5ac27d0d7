# yaml-language-server: $schema=spec.schema.json
format: 2
op: MelWeightMatrix
rule: For each mel band, a triangle over the bins of a one-sided spectrum, with a peak of 1. The edges are evenly spaced in mel.
source: https://onnx.ai/onnx/operators/onnx__MelWeightMatrix.html
signatures:
  17: {T: [numbers], Tcount: [int32, int64], Thertz: [floats]}
inputs:
  num_mel_bins: {type: Tcount, shape: []}
  dft_length: {type: Tcount, shape: []}
  sample_rate: {type: Tcount, shape: []}
  lower_edge_hertz: {type: Thertz, shape: []}
  upper_edge_hertz: {type: Thertz, shape: []}
attributes:
  output_datatype: {type: dtype, of: T, default: float32}
outputs: {y: T}
requires:
  the sizes and the rate are positive: bands > 0 and dft_length > 0 and sample_rate > 0
shapes: {y: "[bins, bands]"}
meaning:
  bands: reshape(num_mel_bins, [])
  bins: reshape(dft_length, []) // 2 + 1
  # The factor of the prose's mel scale cancels.
  low: log1p(lower_edge_hertz / 700)
  high: log1p(upper_edge_hertz / 700)
  gaps: bands + 2
  hertz: 700 * expm1(low + (high - low) * range(bands + 2) / gaps)
  # A peak of 1 needs an edge on a bin. Only the node case says which.
  unrounded: hertz * (dft_length + 1) / sample_rate
  edge: floor(unrounded)
  start: edge[:-2]
  top: edge[1:-1]
  end: edge[2:]
  bin: reshape(range(bins), [bins, 1])
  y: where(bin == top, 1.0, where(start < bin < end, where(bin < top, (bin - start) / (top - start), (end - bin) / (end - top)), 0.0))
  # What float32 may lose on the way to mel and back.
  blur: 2**-18 * (1 + high) * (hertz + 700) * (dft_length + 1) / sample_rate
  unsure: hertz > 0 and abs(unrounded - round(unrounded)) <= blur and round(unrounded) > 0
corners:
  top-edge:
    when: true
    consistent: true
    readings:
      short: {why: "The node case divides the range by the number of edges, so its last band ends a step early."}
      reached: {why: The prose calls upper_edge_hertz the top edge of the highest band., set: {gaps: bands + 1}}
  edge-on-a-bin:
    when: broadcast(unsure[:-2] or unsure[1:-1] or unsure[2:], [bins, bands])
    readings:
      undefined: {why: Rounding may move an edge of this band to the next bin., undefined: true}
  outside-the-spectrum:
    when: not 0 <= lower_edge_hertz < upper_edge_hertz <= sample_rate / 2
    may_refuse: true
    readings:
      undefined: {why: Nothing is said of a range that the spectrum does not have., undefined: true}
accuracy: {ulps: 3, range: [0, 1], source: OpenCL division}
families:
  every-dtype:
    why: The counts, the edges and the result each have a type of their own.
    define: {num_mel_bins: 5, dft_length: 64, sample_rate: 8000, lower_edge_hertz: 96, upper_edge_hertz: 3840, output_datatype: T}
    inputs:
      lower_edge_hertz: {form: fed}
  banks:
    why: Bands may be narrower than a bin or span many, and the range need not start at 0 or end at half the rate.
    choices:
      T: [float32]
      Thertz: [float32]
      num_mel_bins: [1, 8, 23, 80]
      dft_length: [16, 255, 400, 1024]
      sample_rate: [8000, 16000, 44100]
      lower_edge_hertz: [0, 20, 312.5]
      upper_edge_hertz: {half-the-rate: sample_rate / 2, below: 0.475 * sample_rate, narrow: 1500}
      output_datatype: {default: null, typed: T}
      parameter_form: [constant, fed]
    require: [num_mel_bins > 1 or dft_length != 255]
    inputs:
      num_mel_bins: {form: parameter_form}
      dft_length: {form: parameter_form}
      sample_rate: {form: parameter_form}
      lower_edge_hertz: {form: fed}
      upper_edge_hertz: {form: parameter_form}
  changing:
    why: A compiled program must not remember the matrix of an earlier run.
    choices:
      T: [float32]
      Thertz: [float32]
    define: {num_mel_bins: 9 - 2 * run, dft_length: 32 + 64 * run, sample_rate: 16000, lower_edge_hertz: 50 * run, upper_edge_hertz: 7600, runs: 3}
    inputs:
      num_mel_bins: {form: fed}
      dft_length: {form: fed}
      lower_edge_hertz: {form: fed}
examples:
  # The edges lie at 0, 700, 2100 and 4900 hertz, or the first three of them.
  - given: {num_mel_bins: 1, dft_length: 14, sample_rate: 10000, lower_edge_hertz: 0, upper_edge_hertz: 4900}
    expect: {y: [[0], [1], [0.5], [0], [0], [0], [0], [0]]}
    reject: {y: [[1], [0], [0], [1], [1], [1], [1], [1]]}
