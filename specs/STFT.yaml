# yaml-language-server: $schema=spec.schema.json
format: 2
op: STFT
extends: fourier
rule: The Fourier transform of each frame of the signal, times the window. Frames start frame_step apart, and never overhang.
source: https://onnx.ai/onnx/operators/onnx__STFT.html
signatures:
  17: {T: [floats], Tlength: [int32, int64]}
inputs:
  x: T
  frame_step: {type: Tlength, shape: []}
  window: {type: T, optional: true}
  frame_length: {type: Tlength, shape: [], optional: true}
attributes:
  onesided: {type: int, default: 1}
outputs: {y: T}
requires:
  the signal is a batch of real or complex samples: rank(x) == 3 and 1 <= parts <= 2
  the step is positive, and a frame fits the signal: step > 0 and 0 < points <= shape(x)[1]
  the window is as long as a frame: absent(window) or shape(window) == [points]
  a one-sided transform takes real numbers: onesided == 0 or parts == 1
shapes: {y: result_shape}
meaning:
  parts: shape(x)[-1]
  step: reshape(frame_step, [])
  points: reshape(frame_length, []) if present(frame_length) else count(window) if present(window) else shape(x)[1]
  bins: points // 2 + 1 if onesided != 0 else points
  result_shape: "[shape(x)[0], (shape(x)[1] - points) // step + 1, bins, 2]"
  bins_axis: 2
  inverted: false
  frames: windows(move(x, 1, -1), [points], [step], [1]) * (window if present(window) else 1)
  signals: pad(move(frames, 1, -1), [0, 2 - parts], 0.0)
  y: take(spectra, range(bins), -2)
families:
  frames:
    why: The window, the length or the signal gives a frame's size. Frames may overlap or leave gaps, and a tail is dropped.
    main_dtypes: [float32]
    choices:
      kind: &kinds
        default: {parts: 1}
        onesided: {parts: 1, onesided: 1}
        twosided: {parts: 1, onesided: 0}
        complex: {parts: 2, onesided: 0}
      sized_by:
        window: {windowed: true}
        length: {windowed: false, frame_length: points}
        both: {windowed: true, frame_length: points}
        signal: {windowed: false}
      points: [4, 7, 16]
      frame_step: {step1: 1, overlapping: 3, abutting: points, gaps: points + 2}
      batch: [1, 3]
      parameter_form: [constant, fed]
    inputs:
      x: {shape: [batch, 28 if windowed or present(frame_length) else points, parts]}
      frame_step: {form: parameter_form}
      window: {shape: [points], pattern: positive, form: parameter_form, when: windowed}
      frame_length: {form: parameter_form}
  speech:
    why: Models take frames of hundreds of samples, not all of a power of two, which optimisers turn into convolutions.
    choices:
      T: [ieee-floats]
      kind: *kinds
      frame_length: [20, 400, 512]
      data: {noise: mixed, offset: positive}
      parameter_form: [constant, fed]
    define: {frame_step: 2 * frame_length // 5}
    inputs:
      x: {shape: [2, 3 * frame_length, parts], pattern: data}
      window: {shape: [frame_length], fill: (1 + place) * (frame_length - place) * 4 / frame_length**2, form: parameter_form}
  changing:
    why: A compiled program must not remember the signal's length, the step or the frames of an earlier run.
    choices:
      T: [float32]
      kind: *kinds
      layout:
        no-signals: {batch: 0}
        dynamic-signal: {samples: 30 - 11 * run, runs: 3}
        dynamic-step: {frame_step: 2 + 3 * run, runs: 3}
        dynamic-length: {frame_length: 16 - 4 * run, runs: 3}
    define: {batch: 2, samples: 21, frame_step: 3, frame_length: 8}
    inputs:
      x: {shape: [batch, samples, parts]}
      frame_step: {form: fed}
      frame_length: {form: fed}
  in-a-graph:
    why: The signal comes from an inexact op, as a vocoder's does.
    choices:
      T: [float32]
      Tlength: [int64]
      kind: *kinds
    define: {frame_step: 5}
    inputs:
      x: {shape: [1, 23, parts]}
      window: {shape: [8], pattern: positive, form: constant}
    before: [{op: Tanh}]
examples:
  - given: {x: [[[1], [2], [9], [3], [5], [9]]], frame_step: 3, window: [1, 2]}
    expect: {y: [[[[5, 0], [-3, 0]], [[13, 0], [-7, 0]]]]}
    reject: {y: [[[[3, 1], [-1, 1]], [[8, 1], [-2, 1]]]]}
