# yaml-language-server: $schema=spec.schema.json
format: 2
op: HannWindow
extends: cosine-windows
rule: 0.5 - 0.5 * cos(2 * pi * i / period), where the period is the size, or one less if the window is symmetric.
source: https://onnx.ai/onnx/operators/onnx__HannWindow.html
meaning: {a0: 0.5, a1: 0.5, a2: 0}
examples:
  - {given: {points: 4}, expect: {y: [0, 0.5, 1, 0.5]}, reject: {y: [0.0001, 0.75, 0.75, 0]}}
  - {given: {points: 4, periodic: 0}, expect: {y: [0, 0.75, 0.75, 0]}}
