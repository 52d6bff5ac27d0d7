format: 1
backends:
  mnn-cpu:
    summary: MNN's converter and its CPU backend.
    install: pip install MNN
    releases: {package: mnn}
