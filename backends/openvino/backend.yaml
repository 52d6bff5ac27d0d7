format: 1
backends:
  openvino-cpu:
    summary: OpenVINO's ONNX frontend and CPU plugin, held to float32 arithmetic.
    install: pip install openvino
