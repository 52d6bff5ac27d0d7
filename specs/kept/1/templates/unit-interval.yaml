# A function that is defined from -1 to 1, and is steep at both ends.
extends: real
values:
  x: ["steps(-1, 1, 65)", "steps(0.99, 1, 17)", "steps(-1, -0.99, 17)", 1 - 2**-20, 2**-20 - 1]
fill: {x: x / 8}
