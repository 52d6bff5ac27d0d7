# A function of one real number: small, ordinary and huge arguments of both signs.
extends: unary
values:
  x:
    - steps(-10, 10, 81)
    - spread(smallest(T), highest(T), 24, T)
    - spread(-smallest(T), lowest(T), 24, T)
    - spread(2**-14, 128, 43, T)
    - spread(-2**-14, -128, 43, T)
    - around(1, T)
    - around(-1, T)
