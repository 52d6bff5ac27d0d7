format: 1
vendor: Acme
product: Acme NPU 1.0
dtypes: [float32]
opsets: [11]
waivers:
  - cases: [Clip/*/rank7, Clip/*/rank8]
    reason: The DMA engine addresses at most 6 dimensions.
