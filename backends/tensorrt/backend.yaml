format: 1
backends:
  tensorrt:
    summary: TensorRT 10 or 11, with the network built layer by layer.
    adapter: adapter.py:TensorRt
    install: pip install tensorrt
    releases: {package: tensorrt, build: true}
  tensorrt-onnx:
    summary: TensorRT 10 or 11, through NVIDIA's ONNX parser.
    adapter: adapter.py:TensorRtOnnx
    install: pip install tensorrt onnx
    releases: {package: tensorrt, build: true, needs: &onnx [{packages: [onnx, ml_dtypes]}]}
  tensorrt-rtx:
    summary: TensorRT-RTX, layer by layer. With no GPU it builds and reads back, and executes nothing.
    adapter: adapter.py:TensorRtRtx
    install: pip install tensorrt-rtx-cu13-libs tensorrt-rtx-cu13-bindings
    releases: {package: tensorrt-rtx-cu13-bindings, same_version: [tensorrt-rtx-cu13-libs]}
  tensorrt-rtx-onnx:
    summary: TensorRT-RTX, through the ONNX parser. With no GPU it builds and reads back, and executes nothing.
    adapter: adapter.py:TensorRtRtxOnnx
    install: pip install tensorrt-rtx-cu13-libs tensorrt-rtx-cu13-bindings onnx
    releases: {package: tensorrt-rtx-cu13-bindings, same_version: [tensorrt-rtx-cu13-libs], needs: *onnx}
