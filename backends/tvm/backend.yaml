format: 1
backends:
  tvm-cpu:
    summary: Apache TVM's Relax frontend for ONNX, compiled with LLVM.
    install: pip install apache-tvm
    releases: {package: apache-tvm, needs: [{packages: [onnx]}]}
