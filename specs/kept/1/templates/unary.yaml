# One input, and a result of its dtype.
inputs: {x: T}
outputs: {y: T}
crossing: lean
values:
  x: [edges(T)]
