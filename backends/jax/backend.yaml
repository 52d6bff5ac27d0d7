format: 1
backends:
  jax-cpu:
    summary: JAX, compiled by XLA for the CPU.
    adapter: adapter.py:JaxCpu
    install: pip install jax
  jax-cuda:
    summary: JAX, compiled by XLA for an NVIDIA GPU.
    adapter: adapter.py:JaxCuda
    install: pip install 'jax[cuda13]'
