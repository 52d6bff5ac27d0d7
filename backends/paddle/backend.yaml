format: 1
backends:
  paddle-cpu:
    summary: PaddlePaddle's static programs on the CPU, and its eager mode for in-place forms.
    install: pip install paddlepaddle setuptools
    releases:
      package: paddlepaddle
      needs:
        - packages: [setuptools]  # it imports this, and does not require it
        - {versions: <3, packages: [numpy<2], python: <3.13}
