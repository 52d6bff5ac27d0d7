# yaml-language-server: $schema=spec.schema.json
format: 2
op: InstanceNormalization
extends: [standardization, channel-normalizations]
rule: Each channel of each instance is brought to mean 0 and variance 1, then scaled and shifted.
source: https://onnx.ai/onnx/operators/onnx__InstanceNormalization.html
signatures:
  6: {T: [ieee-floats]}
  22: {T: [floats]}
lowest_opset: 7
inputs: {x: T, scale: T, B: T}
attributes:
  epsilon: {type: float, default: 1e-5}
outputs: {y: T}
requires:
  x has a batch and channels: rank(x) >= 2
  scale and B have one element for each channel: rank(scale) == rank(B) == 1 and count(scale) == count(B) == shape(x)[1]
shapes: {y: shape(x)}
meaning:
  # "y = scale * (x - mean) / sqrt(variance + epsilon) + B, where mean and variance are computed per instance per channel."
  slices: reshape(x, [*shape(x)[:2], prod(shape(x)[2:])[0]])
  gain: reshape(scale, [count(scale), 1])
  offset: reshape(B, [count(B), 1])
  stash: T
  coarsest: T
  y: reshape(standardized, shape(x))
corners:
  no-spatial-axis:
    when: rank(x) == 2
    may_refuse: true
    readings:
      computed: {why: "The prose has the axes D1 to Dn, and does not say whether n may be 0."}
accuracy: {unit: "reshape(error, shape(x))", ulps: 1, source: derived from the bounds of the formula's steps}
families:
  one-place:
    why: A single element is its own mean, which leaves B.
    choices:
      T: [float32, float64]
      spatial: {rank3: [1], rank4: [1, 1]}
    inputs: {x: {shape: [2, 3, spatial]}}
    other_inputs: {shape: [3], form: constant}
examples:
  - given: {x: [[[1, 3], [30000, 30002]]], scale: [1, 10], B: [0, 5]}
    expect: {y: [[[-0.999995, 0.999995], [-4.99995, 14.99995]]]}
    reject: {y: [[[-0.7071, 1.001], [-3157, 3167]]]}
  - {given: {x: [[[1, 3]], [[2, 2]]], scale: [2], B: [1], epsilon: 3}, expect: {y: [[[0, 2]], [[1, 1]]]}}
