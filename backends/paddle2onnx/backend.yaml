format: 1
backends:
  paddle2onnx:
    summary: A Paddle program, exported by Paddle2ONNX at the case's opset and run on ONNX Runtime.
    install: name a release, as in -b paddle2onnx==2.1.0. It needs an older onnx, and so an environment of its own
    releases:
      package: paddle2onnx
      needs:
        - {packages: [onnx, onnxruntime, packaging, setuptools], python: <3.13}
        - {versions: ">=2", packages: [paddlepaddle==3.3.1]}
        - {versions: <2, packages: [paddlepaddle==2.6.2, numpy<2]}
