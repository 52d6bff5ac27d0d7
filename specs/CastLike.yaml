# yaml-language-server: $schema=spec.schema.json
format: 2
op: CastLike
extends: [conversion, narrow-conversion, text-conversion]
rule: Each element in the dtype of the second input, as Cast converts it.
source: https://onnx.ai/onnx/operators/onnx__CastLike.html
signatures:
  15: {T1: [numbers, bool, string], T2: [numbers, bool, string]}
  19: {T1: [numbers, bool, narrow-19, string], T2: [numbers, bool, narrow-19, string]}
  21: {T1: [numbers, bool, narrow-21, string], T2: [numbers, bool, narrow-21, string]}
  23: {T1: [numbers, bool, narrow-23, string], T2: [numbers, bool, narrow-23, string]}
  24: {T1: [numbers, bool, narrow-24, string], T2: [numbers, bool, narrow-24, string]}
  25: {T1: [numbers, bool, narrow-25, string], T2: [numbers, bool, narrow-25, string]}
inputs:
  x: T1
  like: {type: T2, shape: []}
meaning: {body_drops_mode: true}
no_effect:
  round_mode: {why: "The function body drops it, so to ignore it is a legal reading.", since: 24}
settings: {default: {like: 0}}
families:
  from-text: {define: {like: 0}}
  to-text: {define: {like: 0}}
  rounds-twice: {define: {like: 0}}
  narrow-pairs: &like {define: {like: 1}}
  narrow-versions: *like
  narrow-ties: *like
  powers-of-two: *like
  attributes-elsewhere: *like
  packed-lengths: *like
examples:
  - {types: {T2: int32}, given: {x: [-1.9, 2.5], like: 0}, expect: {y: [-1, 2]}}
