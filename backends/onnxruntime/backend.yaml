format: 1
backends:
  onnxruntime-cpu:
    summary: ONNX Runtime's CPU provider, with the graph optimiser on.
    install: pip install onnxruntime
    releases: &plain
      package: onnxruntime
      needs: &old
        - {versions: <1.19, packages: [numpy<2]}
        - {versions: <1.15, python: <3.11}
        - {versions: <1.17, python: <3.12}
        - {versions: <1.20, python: <3.13}
        - {versions: <1.24, python: <3.14}
  onnxruntime-cuda:
    summary: ONNX Runtime's CUDA provider, with no fallback to the CPU.
    adapter: nvidia.py:OnnxRuntimeCuda
    install: pip install 'onnxruntime-gpu[cuda,cudnn]'
    releases: {package: "onnxruntime-gpu[cuda,cudnn]", needs: *old}
  onnxruntime-tensorrt:
    summary: ONNX Runtime's TensorRT provider, with no fallback to CUDA or the CPU.
    adapter: nvidia.py:OnnxRuntimeTensorRt
    install: pip install 'onnxruntime-gpu[cuda,cudnn]' 'tensorrt<11'
    releases: {package: "onnxruntime-gpu[cuda,cudnn]", needs: [{packages: [tensorrt<11]}], build: true}
  onnxruntime-webgpu:
    summary: ONNX Runtime's WebGPU plugin, with no fallback to the CPU provider.
    adapter: providers.py:OnnxRuntimeWebGpu
    install: pip install onnxruntime onnxruntime-ep-webgpu
    releases: {package: onnxruntime, needs: [{packages: [onnxruntime-ep-webgpu]}]}
  onnxruntime-provider:
    summary: Any other provider of ONNX Runtime, built in or plugin, named by an option.
    adapter: providers.py:OnnxRuntimeProvider
    install: pip install onnxruntime, or the build that has your provider
    releases: *plain
