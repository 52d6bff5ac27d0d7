# Where exp(x) overflows, turns subnormal, vanishes, or is lost beside 1.
extends: real
values:
  x:
    - around(log(highest(T)), T)
    - around(-log(highest(T)), T)
    - around(log(smallest_normal(T)), T)
    - around(log(smallest(T)), T)
    - around(log(epsilon(T)), T)
    - around(-log(epsilon(T)), T)
    - steps(-110, 110, 45)
    - steps(-750, 750, 13)
