format: 1
backends:
  torch-cpu:
    summary: torch's eager kernels on the CPU.
    adapter: adapter.py:TorchCpu
    install: pip install torch
    releases: &releases {package: torch}
  torch-cuda:
    summary: torch's eager kernels on an NVIDIA GPU.
    adapter: adapter.py:TorchCuda
    install: pip install torch
    releases: *releases
