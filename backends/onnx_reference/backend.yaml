format: 1
backends:
  onnx-reference:
    summary: The evaluator in the onnx package. It is judged like any other backend.
    install: pip install onnx
    releases: {package: onnx, needs: [{versions: <1.16.1, packages: [numpy<2]}]}
