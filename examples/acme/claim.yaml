format: 1
vendor: Acme
product: Acme NPU 1.0
dtypes: [float16, float32, int8, int32]
opsets: 10-22
waivers:
  - cases: [Clip/*/rank7, Clip/*/rank8, ThresholdedRelu/*/rank7, ThresholdedRelu/*/rank8]
    reason: The DMA engine addresses at most 6 dimensions.
