inputs:
  x: {type: T, variadic: true}
outputs: {y: T}
crossing: lean
values:
  x: [edges(T), 3, -7, 2**24, 2**53]
