# yaml-language-server: $schema=spec.schema.json
format: 2
op: LayerNormalization
extends: normalizations
rule: Each slice from the axis on is brought to mean 0 and variance 1, then scaled and shifted.
source: https://onnx.ai/onnx/operators/onnx__LayerNormalization.html
signatures:
  17: {T: [floats], U: [float32, bfloat16]}
inputs:
  x: T
  Scale: T
  B: {type: T, optional: true}
attributes:
  axis: {type: int, default: -1}
  epsilon: {type: float, default: 1e-5}
  stash_type: {type: dtype, of: U, default: float32}
outputs: {y: T, Mean: U, InvStdDev: U}
optional_outputs: [Mean, InvStdDev]
requires:
  the axis is one of those of x: -rank(x) <= axis < rank(x)
  Scale broadcasts to x: rank(broadcast(Scale, shape(x))) > 0
  B broadcasts to x: absent(B) or rank(broadcast(B, shape(x))) > 0
shapes: {y: shape(x), Mean: one_for_each_slice, InvStdDev: one_for_each_slice}
# The prose's own equations, so each step has the readings and the bound of its op.
meaning:
  axes: range(rank(x))[axis:]
  one_for_each_slice: "[*shape(x)[:axis], *broadcast(1, shape(axes))]"
  # The prose casts x to the stash type. A kernel that keeps more precision is no less right.
  stashed: within(x, where(isfinite(x), abs(cast(x, U) - x), 0))
  Mean: ReduceMean(stashed, axes, T=U)
  deviation: Sub(stashed, Mean, T=U)
  two_pass: ReduceMean(Mul(abs(deviation), abs(deviation), T=U), axes, T=U)
  # The function body subtracts the square of the mean from the mean of the squares, which cancels. That has room for as
  # long as it keeps three digits, or in bfloat16 one.
  cancellation: 2 * (prod(shape(x)[axis:])[0] + 4) * epsilon(U) * Mean * Mean
  variance: within(two_pass, minimum(cancellation, (two_pass + epsilon) * maximum(2**-10, 8 * epsilon(U))))
  InvStdDev: Reciprocal(Sqrt(Add(variance, epsilon, T=U), T=U), T=U)
  normalized: Mul(deviation, InvStdDev, T=U)
  scaled: Mul(within(normalized, ulp(normalized, T) / 2), Scale)  # it may be rounded to T, or kept
  y: Add(scaled, B) if present(B) else scaled
wrong_body:
  LayerNormalization/*/broadcasts/*: It flattens Scale and B to one row, so it cannot broadcast them to x as the prose does.
  LayerNormalization/*/changing/*/empty*: It flattens x and restores the shape by a Reshape, which takes a size of 0 for a copy.
examples:
  - given: {x: [[1, 3], [30000, 30002]], Scale: [1, 10], B: [0, 5]}
    expect: {y: [[-0.999995, 14.99995], [-0.999995, 14.99995]], Mean: [[2], [30001]]}
    reject: {y: [[-1.0001, 15.001], [-316, 3167]], Mean: [[2.001], [30000]]}
  - given: {x: [[1, 1], [3, 3]], Scale: 1, axis: 0, epsilon: 3}
    expect: {y: [[-0.5, -0.5], [0.5, 0.5]], InvStdDev: [[0.5]]}
