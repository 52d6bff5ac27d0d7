format: 1
backends:
  tract-cpu:
    summary: tract on the CPU.
    install: pip install tract
    releases: {package: tract}
