format: 1
backends:
  iree-cpu:
    summary: IREE's ONNX importer, compiled for the CPU.
    install: pip install iree-base-compiler iree-base-runtime
    releases: {package: "iree-base-compiler[onnx]", same_version: [iree-base-runtime]}
