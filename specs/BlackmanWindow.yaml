# yaml-language-server: $schema=spec.schema.json
format: 2
op: BlackmanWindow
extends: cosine-windows
rule: 0.42 - 0.5 * cos(a) + 0.08 * cos(2 * a) at a = 2 * pi * i / period. A symmetric window's period is its size less one.
source: https://onnx.ai/onnx/operators/onnx__BlackmanWindow.html
meaning: {a0: 0.42, a1: 0.5, a2: 0.08}
examples:
  - {given: {points: 4}, expect: {y: [0, 0.34, 1, 0.34]}, reject: {y: [0.0069, 0.3497, 0.63, 0]}}
  - {given: {points: 4, periodic: 0}, expect: {y: [0, 0.63, 0.63, 0]}}
