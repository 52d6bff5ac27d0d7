# yaml-language-server: $schema=spec.schema.json
format: 2
op: NegativeLogLikelihoodLoss
extends: [contraction, losses]
rule: Minus each sample's element at its target class, times that class's weight; as they are, summed, or averaged by weight.
source: https://onnx.ai/onnx/operators/onnx__NegativeLogLikelihoodLoss.html
signatures:
  12: {T: [ieee-floats], Tind: [int32, int64]}
  13: {T: [ieee-floats], Tind: [int32, int64]}
  22: {T: [floats], Tind: [int32, int64]}
inputs:
  x: T
  target: Tind
  weight: {type: T, optional: true}
attributes:
  ignore_index: {type: int}
  reduction: {type: string, default: "'mean'"}
outputs: {y: T}
requires:
  there is a target for each sample: rank(x) == rank(target) + 1 > 1 and not anywhere(shape(target) != [shape(x)[0], *shape(x)[2:]])
  there is a weight for each class: absent(weight) or rank(weight) == 1 and count(weight) == classes
  the reduction is one of the three: reduction == 'none' or reduction == 'sum' or reduction == 'mean'
shapes: {y: result_shape}
meaning:
  classes: shape(x)[1]
  samples: prod(shape(target))[0]
  chosen: reshape(target, [samples])
  # "loss is zero for the case when target-value equals ignore_index"
  ignored: chosen == ignore_index if present(ignore_index) else broadcast(false, [samples])
  picked: take(reshape(move(x, 1, -1), [samples * classes]), range(samples) * classes + chosen, 0)
  arrangement: "[samples, 1] if reduction == 'none' else [samples]"
  left: reshape(where(ignored, 0, -picked), arrangement)
  right: reshape(where(ignored, 0, take(weight, chosen, 0) if present(weight) else 1), arrangement)
  result_shape: "shape(target) if reduction == 'none' else []"
  bias: 0
  # "divided by the sum of applied weights", which are all ones if absent. The body and the node cases apply none to an
  # ignored sample.
  divisor: contract(right, 1)[0] if reduction == 'mean' else 1
  y: total / divisor
  # The divisor is a sum too, and a count may be rounded to T. Then comes a division.
  weight_roundings: (samples if bits(T) > 16 else depth + samples * 2**-24 / u) if present(weight) else 1
  mean_roundings: weight_roundings * contract(abs(right), 1)[0] / abs(divisor) + (7 if bits(T) > 16 else 2)
corners:
  target-out-of-range:
    when: anywhere(not ignored and not 0 <= chosen < classes)
    may_refuse: true
    readings:
      undefined: {why: "The prose says that a target \"shall be in range of [0, C)\".", undefined: true}
  no-weight-applied:
    when: reduction == 'mean' and not anywhere(right != 0)
    readings:
      function-body: {why: The body divides 0 by 0.}
      prose: {why: "The prose takes the mean of the losses, which are all 0.", set: {y: 0}}
  divisor-overflows:
    when: reduction == 'mean' and contract(abs(right), 1)[0] > highest(T)
    readings:
      exact: {why: The accumulator may be wider than the input.}
      infinite: {why: The body adds up the weights in T., set: {divisor: inf}}
accuracy:
  unit: u * mass / abs(divisor)
  ulps: roundings + mean_roundings if reduction == 'mean' else where(exactly, 0, roundings)
  floor: underflow * (1 + 1 / abs(divisor))
  source: TOSA dot products; WebNN div
examples:
  - given: {x: [[-1, -2], [-3, -4], [-5, nan]], target: [1, 0, -100], weight: [3, 1], ignore_index: -100}
    expect: {y: 2.75}
    reject: {y: 5.5}
  - {given: {x: [[-1, -2], [-3, -4]], target: [1, 0], ignore_index: 0}, expect: {y: 2}, reject: {y: 1}}
  - given: {x: [[[1, 2], [3, 4]]], target: [[1, 0]], reduction: "'none'"}
    expect: {y: [[-3, -2]]}
    reject: {y: [[-2, -3]]}
