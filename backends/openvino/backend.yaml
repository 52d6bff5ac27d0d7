format: 1
backends:
  openvino-cpu:
    summary: OpenVINO's ONNX frontend and CPU plugin, held to float32 arithmetic.
    install: pip install openvino
    releases:
      package: openvino
      without: [openvino-telemetry]
      needs:
        - {versions: <2024.4, packages: [numpy<2]}
        - {versions: <2024.1, python: <3.12}
        - {versions: <2025, python: <3.13}
