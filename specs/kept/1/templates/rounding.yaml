# Halves, their neighbours, and the size from which a float has no fraction.
extends: real
values:
  x:
    - around(0.5, T)
    - around(-0.5, T)
    - around(2.5, T)
    - around(0.5 / epsilon(T), T)
    - around(1 / epsilon(T), T)
    - around(-1 / epsilon(T), T)
    - around(2**31, T)
    - around(-2**63, T)
