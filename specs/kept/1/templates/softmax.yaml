extends: along-axis
meaning:
  n: count(x)
  top: largest(x)
  shifted: x - top
  total: sum(exp(shifted))
values:
  x: [edges(T), 20, -20, 89, -104, 710, -1000, 10000]
