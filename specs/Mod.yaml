# yaml-language-server: $schema=spec.schema.json
format: 2
op: Mod
extends: [binary, integer-division]
rule: The remainder, with the divisor's sign, or with the dividend's if fmod is 1.
source: https://onnx.ai/onnx/operators/onnx__Mod.html
signatures:
  10: {T: [ieee-floats, integers]}
  13: {T: [numbers]}
  28: {T: [numbers]}
inputs:
  b: {constants: [1, 3, -3, 8]}
attributes:
  fmod: {type: int, default: 0}
meaning: {y: "fmod(a, b) if fmod == 1 else a % b"}
corners:
  truncated-integers:
    since: 13
    until: 13
    when: isinteger(T) and fmod == 1
    may_refuse: true
    readings:
      as-in-c: {why: "The prose keeps fmod = 1 for floats, but ONNX's own node cases use it on integers."}
  floored-floats:
    until: 13
    when: isfloat(T) and fmod == 0
    may_refuse: true
    readings:
      undefined: {why: "Before version 28, fmod = 0 is for integers only.", undefined: true}
  float-by-zero:
    until: 10
    when: isfloat(T) and b == 0
    readings:
      undefined: {why: Version 10 leaves a division by zero to the platform., undefined: true}
settings:
  floored: {when: isinteger(T) or version >= 28}
  truncated: {fmod: 1}
main_settings: [floored, truncated]
examples:
  - {given: {a: [-7, 7, -7, 1], b: [3, -3, inf, 0]}, expect: {y: [2, -2, inf, nan]}}
  - {given: {a: [-7, 7, -7], b: [3, -3, inf], fmod: 1}, expect: {y: [-1, 1, -7]}}
