# yaml-language-server: $schema=spec.schema.json
format: 2
op: HammingWindow
extends: cosine-windows
rule: alpha - beta * cos(2 * pi * i / period). Before version 29, alpha is 25/46 and beta is 21/46.
source: https://onnx.ai/onnx/operators/onnx__HammingWindow.html
signatures:
  29: {T: [numbers], Tsize: [int32, int64]}
attributes:
  alpha: {type: float, default: 0.54, since: 29}
  beta: {type: float, default: 0.46, since: 29}
# Version 17 has its coefficients in its body, and the prose of version 29 confirms them.
meaning: {a0: alpha if version >= 29 else 25 / 46, a1: beta if version >= 29 else 21 / 46, a2: 0}
families:
  coefficients:
    why: The two coefficients are independent, and large ones give an integer window more values than 0 and 1.
    opsets: [29]
    main_dtypes: [float32]
    choices:
      T: [float32, float16, int32, int8]
      alpha: [null, 0.54, 0.75, 60.5]
      beta: [null, 0.46, -0.25, 40]
      periodic: [null, 0]
    require: [isfloat(T) or present(alpha) and alpha > 1]
    define: {points: 11}
    inputs:
      points: {form: fed}
examples:
  - {given: {points: 4}, expect: {y: [0.08, 0.54, 1, 0.54]}, reject: {y: [0.087, 0.5435, 0.77, 0.08]}}
  - {version: 17, given: {points: 3, periodic: 0}, expect: {y: [4 / 46, 1, 4 / 46]}, reject: {y: [0.08, 0.77, 0.77]}}
  - {given: {points: 2, alpha: 3, beta: 2}, expect: {y: [1, 5]}}
