# yaml-language-server: $schema=spec.schema.json
format: 2
op: Pow
rule: a to the power b, with broadcasting, in a's dtype.
source: https://onnx.ai/onnx/operators/onnx__Pow.html
extends: [widened]
signatures:
  7: {T: [ieee-floats], T1: [ieee-floats]}
  12: {T: [ieee-floats, int32, int64], T1: [ieee-floats, integers]}
  13: {T: [floats, int32, int64], T1: [ieee-floats, integers]}
  15: {T: [floats, int32, int64], T1: [numbers]}
inputs:
  a: {type: T, constants: [2]}
  b: {type: T1, constants: [0, 1, 2, 3, 0.5, -0.5]}
outputs: {y: T}
crossing: lean
settings:
  default: {when: version > 7 or T1 == T}  # version 7 has one type for both
meaning:
  real: pow(a, b)
  fits: abs(real) < (highest(T) + 1.0) * (1 - slack)
  natural: fits and b >= 0 and b == floor(b)
  # The bound of a float Pow, and in 16 bits the rounding of the base too.
  slack: (32 if bits(T1) > 16 else minimum(4 + abs(b) / 2, 32)) * epsilon(T1) if isfloat(T1) else 2**-50
  y: real if isfloat(T) else where(natural, a ** cast(where(natural and b < 2**62, b, 0), int64), cast(real, T))
corners:
  integer-overflow:
    when: isinteger(T) and (not fits or not isfinite(b))
    readings:
      undefined: {why: Nothing is said of a power that the integer type cannot hold., undefined: true}
  negative-exponent:
    when: isinteger(T) and isinteger(T1) and b < 0
    may_refuse: true
    readings:
      truncated: {why: "Nothing is said of a fraction, and a cast rounds it toward zero."}
  float-exponent:
    when: isinteger(T) and isfloat(T1) and fits and (b != floor(b) or abs(real) * epsilon(T1) > 1)
    readings:
      in-floats:
        why: With a float exponent the power may be computed in that type, and rounded either way.
        between: {y: [floor(real - slack * abs(real)), "minimum(ceil(real + slack * abs(real)), highest(T))"]}
accuracy: {ulps: {floats: 32, float16: 4, bfloat16: 4}, source: WebNN pow; OpenCL pow}
values:
  a: [edges(T), 2, -2, 3, -3, 7, 10, 0.5, 46341, 3037000499]
  b: [0, 1, 2, 3, 4, 7, 19, 31, 39, 62, 100, -1, -2, -3, 0.5, -0.5, 1.5, 0.34375, -0.0, inf, -inf, nan]
fill: {a: a, b: round(b * 4) / 8}
avoid: isinteger(T) and isinteger(T1) and b < 0
scenarios:
  negative-exponent:
    why: Some runtimes refuse a negative power of an integer, which must not hide the other cases.
    dtypes: [int32]
    values: {a: [1, -1, 2, -3], b: [-1, -2, 2]}
examples:
  - {given: {a: [2, -2, -2, nan, 1], b: [0.5, 3, 0.5, 0, nan]}, expect: {y: [1.4142135, -8, nan, 1, 1]}}
  - {types: {T: int64, T1: int32}, given: {a: [3], b: [39]}, expect: {y: [4052555153018976267]}, reject: {y: [4052555153018976256]}}
