# yaml-language-server: $schema=spec.schema.json
format: 2
op: DFT
extends: fourier
rule: The discrete Fourier transform along the axis, or its inverse, of the signal cut or padded with zeros to dft_length.
source: https://onnx.ai/onnx/operators/onnx__DFT.html
signatures:
  17: {T: [floats], Tlength: [int32, int64]}
  20: {T: [floats], Tlength: [int32, int64]}
inputs:
  x: T
  dft_length: {type: Tlength, shape: [], optional: true}
  axis: {type: int64, shape: [], optional: true, since: 20}
attributes:
  axis: {type: int, default: 1, until: 17}
  inverse: {type: int, default: 0}
  onesided: {type: int, default: 0}
outputs: {y: T}
requires:
  the last axis holds a real or a complex number: rank(x) > 1 and 1 <= parts <= 2
  the axis is one of those of x, and not the last: -rank(x) <= given_axis < rank(x) and bins_axis < rank(x) - 1
  the length is positive: points > 0
  a one-sided transform takes real numbers, and its inverse complex ones: onesided == 0 or parts == 1 + inverted
shapes: {y: result_shape}
meaning:
  given_axis: reshape(axis, []) if present(axis) else -2
  bins_axis: given_axis % rank(x)
  parts: shape(x)[-1]
  given: shape(x)[bins_axis]
  inverted: inverse != 0
  mirrored: onesided != 0 and inverted
  points: reshape(dft_length, []) if present(dft_length) else 2 * (given - 1) if mirrored else given
  bins: points // 2 + 1 if onesided != 0 and not inverted else points
  result_shape: "[*shape(x)[:bins_axis], bins, *shape(x)[bins_axis + 1:-1], 1 if mirrored else 2]"
  padded: pad(move(x, bins_axis, -2), [0, 0, maximum(points - given, 0), 2 - parts], 0.0)
  # The prose completes half a spectrum by X[k] = X[n - k]*, and returns the real signal.
  k: range(points)
  conjugated: where(reshape(2 * k > points, [points, 1]) and range(2) == 1, -1, 1)
  signals: conjugated * take(padded, minimum(k, points - k), -2) if mirrored else take(padded, k, -2)
  y: move(take(take(spectra, range(bins), -2), range(result_shape[-1]), -1), -2, bins_axis)
families:
  every-dtype:
    why: Each dtype has a kernel of its own, for each of the five kinds of transform.
    crossed: [version, T]
    choices:
      kind: &kinds
        real: {parts: 1}
        complex: {parts: 2}
        inverse: {parts: 2, inverse: 1}
        onesided: {parts: 1, onesided: 1}
        inverse-onesided: {parts: 2, inverse: 1, onesided: 1}
      dft_length: [8, 6]
    define: &whole_signal {given: dft_length // 2 + 1 if present(inverse) and present(onesided) else dft_length}
    inputs:
      x: {shape: [3, given, parts]}
  axes:
    why: The default axis changed with version 20, and the length may cut the signal, pad it, or be odd.
    crossed: [version]
    choices:
      T: [float32]
      kind:
        <<: *kinds
        spelled-out: {parts: 2, inverse: 0, onesided: 0}
        inverse-of-real: {parts: 1, inverse: 1, onesided: 0}
      layout:
        default: {signal: [2, 6, 8], given: 6 if version == 17 else 8}
        square: {signal: [4, 4, 4], given: 4}
        no-batch: {signal: [8], axis: 0, given: 8}
        first: {signal: [5, 3], axis: 0, given: 5}
        axis1: {signal: [2, 9, 3], axis: 1, given: 9}
        last: {signal: [2, 3, 4], axis: -2, given: 4}
        from-the-end: {signal: [2, 7, 3, 2], axis: -4, given: 7}
      dft_length: {default: null, same: given, shorter: given - 1, padded: given + 3, far-longer: 32, tiny: 2}
      parameter_form: [constant, fed]
    inputs:
      x: {shape: [signal, parts]}
      dft_length: {form: parameter_form}
      axis: {form: parameter_form}
  lengths:
    why: Powers of two, products of small primes and large primes take different algorithms, whose twiddle factors must be accurate.
    main_dtypes: [float32]
    choices:
      Tlength: [int64]
      kind: *kinds
      dft_length: [1, 2, 3, 16, 17, 30, 64, 400, 512, 1031, 4096]
      data: {noise: mixed, offset: positive, impulses: sparse}
    require: [T != bfloat16 or dft_length <= 64]
    define: *whole_signal
    inputs:
      x: {shape: [2 if dft_length > 100 else 9, given, parts], pattern: data, along: [1]}
  with-nan:
    why: NaN must stay in its own signal, though a kernel may pack two real signals into one complex one.
    choices:
      T: [float32]
      Tlength: [int64]
      kind: *kinds
    inputs:
      x: {shape: [4, 8, parts], pattern: with_nan}
  changing:
    why: A kernel keeps its twiddle factors, which are those of an earlier run's length.
    choices:
      T: [float32]
      Tlength: [int64]
      kind: *kinds
      layout:
        no-signals: {batch: 0}
        dynamic-signal: {given: 16 - 5 * run, runs: 3}
        dynamic-length: {dft_length: 4 + 4 * run, runs: 4}
    define: {batch: 2, given: 9}
    inputs:
      x: {shape: [batch, given, parts]}
      dft_length: {form: fed}
  in-a-graph:
    why: The signal comes from an inexact op, and its spectrum is scaled.
    opsets: [newest]
    choices:
      T: [float32]
      Tlength: [int64]
      kind: *kinds
    inputs:
      x: {shape: [2, 8, parts]}
    before: [{op: Exp}]
    after: [{op: Mul, with: {b: 0.25}}]
examples:
  - given: {x: [[[1], [2], [3], [4]]]}
    expect: {y: [[[10, 0], [-2, 2], [-2, 0], [-2, -2]]]}
    reject: {y: [[[2.5, 0.001], [2, -2], [2, 0.001], [2, 2]]]}
  - {given: {x: [[[10, 0], [-2, 2], [-2, 0]]], inverse: 1, onesided: 1}, expect: {y: [[[1], [2], [3], [4]]]}}
  - {given: {x: [[1], [2], [3]], dft_length: 2, axis: 0, onesided: 1}, expect: {y: [[3, 0], [-1, 0]]}}
