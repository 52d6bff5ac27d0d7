format: 1
backends:
  onnxruntime-cpu:
    summary: ONNX Runtime's CPU provider, with the graph optimiser on.
    install: pip install onnxruntime
