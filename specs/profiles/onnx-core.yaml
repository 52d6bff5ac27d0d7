format: 1
name: onnx-core
version: 1
kept: 1
summary: The part of core that ONNX defines.
ops: [Clip, ThresholdedRelu]
onnx_only: true
