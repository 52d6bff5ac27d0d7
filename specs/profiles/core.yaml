format: 1
name: core
version: 1
kept: 1
summary: Clip, ThresholdedRelu and Print, with their extensions.
ops: [Clip, ThresholdedRelu, Print]
