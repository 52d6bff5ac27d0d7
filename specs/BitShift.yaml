# yaml-language-server: $schema=spec.schema.json
format: 2
op: BitShift
extends: binary
rule: a's bits, moved b places. A right shift keeps the sign.
source: https://onnx.ai/onnx/operators/onnx__BitShift.html
signatures:
  11: {T: [unsigned]}
  28: {T: [integers]}
inputs:
  b: {constants: [0, 1, 7]}
attributes:
  direction: {type: string, required: true}
meaning:
  places: where(0 <= b < bits(T), b, bits(T))
  y: a << places if direction == 'LEFT' else a >> places
corners:
  whole-width:
    until: 11
    when: b >= bits(T)
    readings:
      undefined: {why: Only version 28 says what a shift by the whole width gives., undefined: true}
values: {b: ["around(bits(T), T)", 7, 31, 33]}
fill: {b: (b + 8) % 16 * bits(T) / 16}
settings: {left: {direction: "'LEFT'"}, right: {direction: "'RIGHT'"}}
main_settings: [left, right]
examples:
  - {given: {a: [1, 64, 1], b: [2, 1, 8], direction: "'LEFT'"}, expect: {y: [4, -128, 0]}}
  - {given: {a: [4, -7, -7], b: [1, 1, -1], direction: "'RIGHT'"}, expect: {y: [2, -4, -1]}}
