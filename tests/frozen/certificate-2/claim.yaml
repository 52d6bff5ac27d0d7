format: 1
vendor: Frozen sample
product: ONNX Runtime
dtypes: [float16]
opsets: [6]
waivers:
  - cases: [Clip/6/float16/negative/attribute/after-relu]
    reason: The optimiser fuses Relu and Clip into a model that does not load.
