# yaml-language-server: $schema=spec.schema.json
format: 2
op: Sign
extends: unary
rule: 1 for a positive element, -1 for a negative one, and 0 for 0.
source: https://onnx.ai/onnx/operators/onnx__Sign.html
signatures:
  9: {T: [ieee-floats, integers]}
  13: {T: [numbers]}
meaning: {y: "where(x > 0, 1, where(x < 0, -1, 0))"}
corners:
  nan-input:
    when: isnan(x)
    consistent: true
    readings:
      kept: {why: "Nothing is said of NaN, and the evaluator keeps it.", set: {y: nan}}
      zero: {why: NaN is neither above nor below 0.}
examples:
  - {given: {x: [-2.5, 0, smallest(T)]}, expect: {y: [-1, 0, 1]}}
