format: 1
backends:
  jax-cpu:
    summary: JAX, compiled by XLA for the CPU.
    adapter: adapter.py:JaxCpu
    install: pip install jax
    releases:
      package: jax
      needs:
        - {versions: <0.4.30, packages: ["jax[cpu]", numpy<2, scipy<1.13], python: <3.13}
  jax-cuda:
    summary: JAX, compiled by XLA for an NVIDIA GPU.
    adapter: adapter.py:JaxCuda
    install: pip install 'jax[cuda13]'
    releases:
      package: jax
      needs:
        - {versions: <0.7.1, packages: ["jax[cuda12]"]}
        - {versions: ">=0.7.1", packages: ["jax[cuda13]"]}
