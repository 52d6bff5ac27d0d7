# yaml-language-server: $schema=spec.schema.json
format: 2
op: ThresholdedRelu
rule: An element above alpha is kept. Any other, NaN included, becomes 0.
source: https://onnx.ai/onnx/operators/onnx__ThresholdedRelu.html

signatures:
  10: {T: [ieee-floats]}
  22: {T: [floats]}
inputs: {x: T}
attributes:
  alpha: {type: float, default: 1.0}
outputs: {y: T}

meaning:
  threshold: alpha
  y: where(x > threshold, x, 0)
  dx: where(x > threshold, dy, 0)
gradient: {upstream: dy, result: dx}

corners:
  inexact-alpha:
    when: isfloat(T) and cast(alpha, T) != alpha
    readings:
      prose: {why: The prose compares with alpha as it is given.}
      function-body: {why: The function body first rounds alpha to the input's type., set: {threshold: "cast(alpha, T)"}}
  gradient-at-nan:
    when: isnan(x)
    readings:
      blocked: {why: NaN is not above alpha.}
      passed: {why: NaN is not at or below alpha., set: {dx: dy}}
      nan: {why: Arithmetic on NaN gives NaN., set: {dx: nan}}

values:
  # The last two tell a comparison in float16, one in float32, and one with an epsilon apart.
  x: [edges(T), "around(alpha, T)", alpha + abs(alpha) * 2**-16, alpha + abs(alpha) * 2**-32]

settings:
  default: {}
  alpha0.3: {alpha: 0.3}  # float16 rounds it up, so the two readings differ
  alpha-0.5: {alpha: -0.5}
  alpha0: {alpha: 0}
  alpha0.1: {alpha: 0.1}  # and bfloat16 rounds this one up
  alpha-0.3: {alpha: -0.3}  # both round it away from 0, so that truncating it is neither reading
  alpha1: {alpha: 1}
  alpha2.5: {alpha: 2.5}
  alpha-2.5: {alpha: -2.5}  # truncating it to an integer loses the element -2
  alpha-3: {alpha: -3}
  alpha100: {alpha: 100}
  fine: {alpha: "above(1, float32)"}
  tiny: {alpha: 1e-8}
  subnormal: {alpha: 3 * smallest(T), when: isfloat(T) and T != float64}
  past-2p24: {alpha: 2**24, when: T != float16}
  highest: {alpha: highest(T), when: isfloat(T)}
  lowest: {alpha: lowest(T), when: isfloat(T)}
  infinite: {alpha: inf}
  minus-infinite: {alpha: -inf}
  nan: {alpha: nan}
main_settings: [default, alpha0.3, alpha-0.5, alpha0]

scenarios:
  after-relu:
    why: Optimisers merge activations, which is wrong for a negative alpha.
    before: [{op: Relu}]
    keep: isfinite(x)
  before-relu:
    why: Optimisers drop a Relu after an activation, which is wrong for a negative alpha.
    after: [{op: Relu}]
    keep: isfinite(x)
    settings: [default, alpha-0.5]
  after-thresholded-relu:
    why: Optimisers merge two equal ops, and must then keep the right alpha.
    before: [{op: ThresholdedRelu, with: {alpha: 0.5}}]
    settings: [alpha2.5, alpha-0.5]
  after-conv:
    why: Optimisers fuse an activation into the convolution before it.
    before: [{op: Conv, with: {W: 2}}]
    shapes: [[1, 1, 7, 19]]
    values: {x: ["steps(-8, 8, 65)", -1024, 1024]}
  between-float16-casts:
    why: Optimisers remove the casts around an op, and with them the precision of alpha.
    dtypes: [float32, float64]
    outer_type: float16
    before: [{op: Cast}]
    after: [{op: Cast}]
    values: {x: [edges(float16), "around(alpha, float16)"]}

  integers:
    why: PopART takes integers, and does not say how a fractional alpha compares. Comparing exactly is this suite's rule.
    extension: integers
    dtypes: [integers]
    settings: [default, alpha0, alpha0.3, alpha-0.5, alpha2.5, alpha-2.5, alpha-3, alpha100, past-2p24]
    shapes: [[259], [3]]
  strided:
    why: An input that is not contiguous takes other kernels.
    extension: strided
    strided: true
    shapes: [[131], [7, 19]]
  gradient:
    why: The upstream gradient passes where the input is above alpha, and not at alpha.
    extension: gradient
    gradient: true
    shapes: [[259]]
    values: &upstream {dy: [1, -2.5, 0.1, 0, 1024]}
  in-place:
    why: The in-place form gives the same values, in its input's buffer.
    extension: in-place
    in_place: true
    shapes: [[131], [3, 5, 7]]
  in-place-integers:
    why: PopART's in-place form takes the integers too.
    extension: in-place
    in_place: true
    dtypes: [integers]
    settings: [default, alpha2.5]
  in-place-gradient:
    why: An in-place form has overwritten the input, and with a negative alpha its zeros lie above alpha.
    extension: in-place-gradient
    in_place: true
    gradient: true
    shapes: [[259]]
    values: *upstream

examples:
  - given: {x: [0.5, 1, 1.5, nan, -inf, inf]}
    expect: {y: [0, 0, 1.5, 0, 0, inf]}
    reject: {y: [0.5, 1, 0.5, nan, nan, 0]}
  - given: {x: [-1, -0.25], alpha: -0.5}
    expect: {y: [0, -0.25]}
  - types: {T: float16}
    given: {x: [0.3, 0.3], alpha: 0.3}
    expect: {y: [0.3, 0]}
  - types: {T: int64}
    given: {x: [2**24, 2**24 + 1], alpha: 2**24}
    expect: {y: [0, 2**24 + 1]}
  - given: {x: [0.5, 1, 1.5], dy: [3, 3, 3]}
    expect: {dx: [0, 0, 3]}
    reject: {dx: [3, 3, 1]}
