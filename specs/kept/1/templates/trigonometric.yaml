# The zeros and poles, and arguments whose reduction needs many digits of pi.
extends: real
values:
  x:
    - steps(-4 * pi, 4 * pi, 33)
    - around(pi / 2, T)
    - around(pi, T)
    - steps(100 * pi, 10000 * pi, 23)
    - spread(128, 2**40, 34, T)
    - 355
    - 1e22
