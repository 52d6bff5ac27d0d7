format: 1
backends:
  torch-cpu:
    summary: torch's eager kernels on the CPU.
    install: pip install torch
