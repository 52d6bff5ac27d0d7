format: 1
backends:
  paddle-lite:
    summary: Paddle-Lite's optimiser and x86 kernels, on a program written by Paddle 2.6.
    install: name a release, as in -b paddle-lite==2.13rc0. It needs Python 3.10, and so an environment of its own
    releases:
      package: paddlelite
      needs:
        - {packages: [paddlepaddle==2.6.2, numpy<2, setuptools], python: <3.11}
