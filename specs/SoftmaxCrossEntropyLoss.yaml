# yaml-language-server: $schema=spec.schema.json
format: 2
op: SoftmaxCrossEntropyLoss
extends: losses
rule: The negative log likelihood loss of the logarithm of the softmax over the classes.
source: https://onnx.ai/onnx/operators/onnx__SoftmaxCrossEntropyLoss.html
signatures:
  12: {T: [ieee-floats], Tind: [int32, int64]}
  13: {T: [floats], Tind: [int32, int64]}
inputs:
  x: T
  target: Tind
  weight: {type: T, optional: true}
attributes:
  ignore_index: {type: int}
  reduction: {type: string, default: "'mean'"}
outputs: {y: T, log_prob: T}
optional_outputs: [log_prob]
requires:
  there is a target for each sample: rank(x) == rank(target) + 1 > 1 and not anywhere(shape(target) != [shape(x)[0], *shape(x)[2:]])
shapes: {y: "shape(target) if reduction == 'none' else []", log_prob: shape(x)}
# The two ops of the function body, so each step has the readings and the bound of its op.
meaning:
  log_prob: LogSoftmax(x, axis=1)
  y: NegativeLogLikelihoodLoss(log_prob, target, weight, ignore_index=ignore_index, reduction=reduction)
wrong_body:
  SoftmaxCrossEntropyLoss/*/changing/*/empty*: It reshapes to [0, 0, -1], which an empty batch leaves undetermined.
families:
  attributes: {outputs: {log_prob: batch != 3}}
  dtypes: {outputs: {log_prob: batch == 3}}
  values: {outputs: {log_prob: true}}
examples:
  - given: {x: [[0, 0], [1000, 0]], target: [0, 1], reduction: "'none'"}
    expect: {y: [0.6931472, 1000], log_prob: [[-0.6931472, -0.6931472], [0, -1000]]}
    reject: {y: [0.5, inf]}
  - {given: {x: [[0, 0], [1000, 0]], target: [0, 1], ignore_index: 1}, expect: {y: 0.6931472}, reject: {y: 0.3465736}}
