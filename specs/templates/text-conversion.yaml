# What `narrow-conversion` does where T1 or T2 is string. The quotations are from the prose of Cast.
meaning:
  y: x if T1 == T2 == string else parse(x, T2) if T1 == string else spelled if T2 == string else converted
  spelled: digits(x) if isinteger(T1) else text('')
  from_text: T1 == string and T2 != string
corners:
  not-a-numeral:
    when: from_text and (isnarrow(T2) or not isnumeral(x, T2))
    may_refuse: true
    readings:
      undefined:
        why: The prose leaves other text undefined, and gives no rule for a number that the dtype cannot hold.
        undefined: true
  numeral-rounding:
    when: from_text and isfloat(T2) and not isnarrow(T2) and T2 != float64
    readings:
      nearest: {why: "No rounding rule is given, and IEEE 754 rounds a decimal to nearest even."}
      through-float64: {why: "No rounding rule is given, and most parsers give a float64.", set: {y: "cast(parse(x, float64), T2)"}}
      through-float32:
        why: No rounding rule is given, and processors reach 16 bits from float32 only.
        set: {y: "cast(cast(parse(x, float64), float32), T2)"}
  float-as-text:
    when: T2 == string and T1 != string and not isinteger(T1)
    readings:
      undefined: {why: "The prose does not say how many digits a float gets, nor how a bool is written.", undefined: true}
  integer-as-text:
    when: T2 == string and isinteger(T1)
    consistent: true
    readings:
      digits: {why: This is an integer's plain representation.}
      with-fraction:
        why: For every number the prose asks for a "plain floating-point representation".
        set: {spelled: "joined(digits(x), text('.0'))"}
families:
  from-text:
    why: Plain and scientific numerals, the reserved words in any case, and integers that float64 cannot hold.
    crossed: [T2]
    choices:
      T1: [string]
      T2: [numbers]
      data:
        plain: text(['0', '1', '7', '100', '127', '010', '+5', '-1', '-128', '3.14', '-0.001', '100.5', '0.1', '65504'])
        scientific: text(['1e-5', '1E8', '2.5e+3', '-1.25E-2', '1e0', '1e38', '1.7976931348623157e308', '42'])
        reserved: text(['INF', '+INF', '-INF', 'NaN', 'inf', '+Inf', '-inf', 'nan', 'NAN', '42'])
        wide: >-
          text(['99', '255', '32767', '-32768', '65535', '16777217', '2147483647', '-2147483648', '4294967295',
          '9007199254740993', '9223372036854775807', '-9223372036854775808', '18446744073709551615',
          '0.333333333333333314829616256247'])
    require:
      - version == 13 or version == 21 or T2 == float32
      - isfloat(T2) or count(data) > 10
    inputs:
      x: {values: [data], keep: "isnumeral(value, T2)"}
  to-text:
    why: An integer keeps every digit and its sign, and one of 8 bits is not a character.
    crossed: [T1]
    choices:
      T1: [integers, string]
      T2: [string]
    require: [version == 13 or version == 21 or T1 == int64 or T1 == string]
    inputs:
      x: {values: [edges(T1), 65, 100, 10**6, 10**18]}
