format: 1
op: Clip
rule: Each element is limited to the interval from min to max, and is otherwise unchanged.
source: https://onnx.ai/onnx/operators/onnx__Clip.html

signatures:
  6: {T: [ieee-floats]}
  11: {T: [ieee-floats]}
  12: {T: [ieee-floats, integers]}
  13: {T: [floats, integers]}
inputs:
  x: T
  min: {type: T, shape: [], optional: true, since: 11}
  max: {type: T, shape: [], optional: true, since: 11}
attributes:
  min: {type: float, until: 6}
  max: {type: float, until: 6}
outputs: {y: T}

# Compare and select, min first, as in the function body of version 13. So NaN stays NaN, and max wins.
meaning:
  lo: min if present(min) else lowest(T)
  hi: max if present(max) else highest(T)
  raised: where(x < lo, lo, x)
  y: where(raised > hi, hi, raised)
  dx: where(lo < x < hi, dy, 0)
gradient: {upstream: dy, result: dx}

corners:
  absent-bound:
    when: isfloat(T) and (absent(min) or absent(max))
    readings:
      type-range:
        why: The prose makes an absent bound the type's lowest or highest value, so an infinity becomes finite.
      unbounded:
        since: 11
        why: The function body and the evaluator skip an absent bound, so an infinity is kept.
        set: {lo: min if present(min) else -inf, hi: max if present(max) else inf}
      float32-range:
        until: 6
        why: The attributes default to the limits of float32, whatever the input's type.
        set: {lo: min if present(min) else lowest(float32), hi: max if present(max) else highest(float32)}
  nan-input:
    until: 12
    when: isnan(x)
    readings:
      kept: {why: "Nothing is said of NaN before version 13, whose function body keeps it."}
      lower-bound: {why: "Nothing is said of NaN, and a maximum that drops NaN gives the lower bound.", set: {y: lo}}
      upper-bound: {why: "Nothing is said of NaN, and a minimum that drops NaN gives the upper bound.", set: {y: hi}}
  nan-bound:
    when: isnan(lo) or isnan(hi)
    may_refuse: true
    readings:
      ignored: {why: "The function body compares with the bound, and no comparison with NaN holds."}
      propagated: {why: The evaluator gives NaN., set: {y: nan}}
  inverted-bounds:
    until: 12
    when: lo > hi
    may_refuse: true
    readings:
      undefined: {why: Only version 13 says what happens when min is above max., undefined: true}
  bound-of-another-dtype:
    when: min.dtype != T and T != float64 and T != int64  # narrower bounds promote to the input's dtype
    readings:
      input-dtype: {why: The output has the input's dtype in ONNX.}
      promoted: {why: Array libraries promote their operands to a common dtype., types: {y: min.dtype}}
  gradient-at-bound:
    when: x == lo or x == hi
    readings:
      subgradient:
        why: "Any subgradient is right: torch and Paddle 3 pass all of it, jnp.clip half, and Paddle 2 none."
        between: {dx: [0, dy]}
  gradient-at-nan:
    when: isnan(x)
    readings:
      blocked: {why: No comparison with NaN puts it inside the bounds.}
      passed: {why: No comparison with NaN puts it outside the bounds., set: {dx: dy}}
      nan: {why: Arithmetic on NaN gives NaN., set: {dx: nan}}

values:
  x: [edges(T), "around(min, T)", "around(max, T)"]

# A setting is skipped for a dtype that cannot hold it.
settings:
  both: {min: 2 if isunsigned(T) else -3, max: 6}
  min-only: {min: 2}
  max-only: {max: 3}
  no-bounds: {}
  zero-min: {min: 0, max: 6}
  zero-max: {min: -6, max: 0}
  zero-min-only: {min: 0}
  zero-max-only: {max: 0}
  unit: {min: -1, max: 1}
  negative: {min: -7, max: -2}
  fractional: {min: -0.3, max: 0.7}
  equal: {min: 3, max: 3}
  inverted: {min: 5, max: 1}
  limits: {min: lowest(T), max: highest(T)}
  near-limits: {min: "above(lowest(T), T)", max: "below(highest(T), T)"}
  top-half: {when: isinteger(T), min: highest(T) // 2 + 3, max: highest(T) - 3}
  past-2p24: {when: isinteger(T), min: 3 if isunsigned(T) else -2**24 - 1, max: 2**24 + 1}
  past-2p32: {when: isinteger(T), min: 2**32 + 5, max: 2**53 + 3}
  fine: {when: isfloat(T), min: "above(1, T)", max: "below(2, T)"}
  subnormal: {when: isfloat(T), min: -3 * smallest(T), max: 5 * smallest(T)}
  infinite: {min: -inf, max: inf}
  nan-min: {min: nan, max: 6}
  nan-max: {min: -3, max: nan}
main_settings: [both, min-only, max-only]

scenarios:
  new-bounds:
    why: A compiled program must not remember the bounds of an earlier run.
    forms: [fed, constant-fed]
    settings: [both]
    then: [zero-min, equal, near-limits, both]
  computed-bounds:
    why: Bounds that another node produces take their own path through converters.
    parameters_through: Identity
    settings: [both]
  after-relu:
    why: Optimisers drop a Relu before a Clip, and must then raise its bounds.
    before: [{op: Relu}]
    keep: isfinite(x)
    settings: [both, min-only, max-only, negative]
  shared-relu:
    why: A Relu whose output is also read elsewhere cannot be dropped.
    before: [{op: Relu}]
    keep: isfinite(x)
    expose: true
    settings: [both]
    forms: [constant]
  before-relu:
    why: Optimisers fold a Relu into the Clip before it.
    after: [{op: Relu}]
    keep: isfinite(x)
    settings: [both, negative]
    forms: [constant]
  after-clip:
    why: Optimisers merge two Clips into one.
    before: [{op: Clip, with: {min: 1, max: 8}}]
    keep: not isnan(x)
    settings: [both, min-only, max-only]
  after-disjoint-clip:
    why: Merging two Clips by their tighter bounds is wrong when the intervals do not meet.
    before: [{op: Clip, with: {min: 10, max: 20}}]
    keep: not isnan(x)
    settings: [both]
    forms: [constant]
  after-conv:
    why: Optimisers fuse a Clip into the convolution before it.
    before: [{op: Conv, with: {W: 2}}]
    shapes: [[1, 1, 7, 19]]
    values: {x: ["steps(-8, 8, 65)", -1024, 1024]}
    settings: [both, min-only, max-only, zero-min, fractional, inverted]
  between-float16-casts:
    why: Optimisers remove or move the casts around an op that runs in a wider type.
    dtypes: [float32, float64]
    outer_type: float16
    before: [{op: Cast}]
    after: [{op: Cast}]
    settings: [both]
  between-float32-casts:
    why: Mixed-precision passes wrap an op in casts from and to float32.
    dtypes: [float16, bfloat16, float64, signed]
    outer_type: float32
    before: [{op: Cast}]
    after: [{op: Cast}]
    settings: [both]
  between-int32-casts:
    why: Exporters clip integers in a float type where a version has no integers.
    dtypes: [float32, float64, int64]
    outer_type: int32
    before: [{op: Cast}]
    after: [{op: Cast}]
    settings: [both]

  strided:
    why: An input that is not contiguous takes other kernels.
    extension: strided
    strided: true
    shapes: [[131], [7, 19]]
  gradient:
    why: The upstream gradient passes strictly inside the bounds, and not outside.
    extension: gradient
    gradient: true
    dtypes: [floats]
    shapes: [[259]]
    values: &upstream {dy: [1, -2.5, 0.1, 0, 1024]}
    settings: [both, min-only, max-only, zero-min, fractional, equal]
  in-place:
    why: The in-place form gives the same values, in its input's buffer.
    extension: in-place
    in_place: true
    shapes: [[131], [3, 5, 7]]
  in-place-gradient:
    why: An in-place form has overwritten the input that its gradient needs.
    extension: in-place-gradient
    in_place: true
    gradient: true
    dtypes: [floats]
    shapes: [[259]]
    values: *upstream
  vector-bounds:
    why: Paddle takes bounds of shape [1], and its exporter squeezes them.
    extension: vector-bounds
    parameter_shape: [1]
  opset-9:
    why: Bounds are attributes before opset 11, so a converter asked for less must raise the opset, or refuse.
    extension: low-opset
    export_opset: 9
    dtypes: [float32, float64, int32]
    forms: [constant, fed, constant-fed]
    settings: [both, min-only]
    then: [zero-min, equal]
  float64-bounds:
    why: Bounds of a wider dtype must give either the input's dtype or their own.
    extension: mixed-dtypes
    dtypes: [float16, float32, int32]
    parameter_type: float64
    settings: [both]
    forms: [fed]
  int64-bounds:
    why: Bounds of a wider dtype must give either the input's dtype or their own.
    extension: mixed-dtypes
    dtypes: [int8, int32]
    parameter_type: int64
    settings: [both]
    forms: [fed]
  float32-bounds:
    why: Bounds of a narrower dtype must not narrow the output, or the values on their way.
    extension: mixed-dtypes
    dtypes: [float64]
    parameter_type: float32
    settings: [both]
    forms: [fed]
  int32-bounds:
    why: Bounds of a narrower dtype must not narrow the output, or the values on their way.
    extension: mixed-dtypes
    dtypes: [float64, int64]
    parameter_type: int32
    settings: [both]
    forms: [fed]

examples:
  - given: {x: [-2, -1, 0.5, 1, 2], min: -1, max: 1}
    expect: {y: [-1, -1, 0.5, 1, 1]}
  - given: {x: [nan, -inf, inf], min: -1, max: 1}
    expect: {y: [nan, -1, 1]}
    reject: {y: [-1, -inf, nan]}
  - version: 12
    given: {x: [nan, nan, nan], min: -1, max: 1}
    expect: {y: [nan, -1, 1]}
    reject: {y: [0, inf, -inf]}
  - given: {x: [0, 3, 9], min: 5, max: 1}
    expect: {y: [1, 1, 1]}
    reject: {y: [5, 3, 5]}
  - given: {x: [inf, inf], min: 0}
    expect: {y: [inf, highest(T)]}
  - version: 6
    types: {T: float64}
    given: {x: [1e300, 1e300, inf]}
    expect: {y: [1e300, highest(float32), highest(float64)]}
    reject: {y: [inf, 0, inf]}
  - types: {T: uint64}
    given: {x: [2**53 + 1, 2**64 - 1], max: 2**64 - 2}
    expect: {y: [2**53 + 1, 2**64 - 2]}
    reject: {y: [2**53, 2**64 - 1]}
  - given: {x: [-2, 0, 1, 1, 1], min: -1, max: 1, dy: [4, 4, 4, 4, 4]}
    expect: {dx: [0, 4, 0, 2, 4]}
    reject: {dx: [4, 0, -1, 5, nan]}
