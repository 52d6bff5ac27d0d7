inputs:
  x: {type: T, variadic: true}
outputs: {y: T}
crossing: lean
values:
  x: [edges(T), 3, -7, 2**24, 2**53]
families:
  ten-operands:
    why: Kernels take their operands in groups, of eight for one, and combine the groups afterwards.
    choices:
      data: {mixed: mixed, whole: whole}
      shape:
        same-shape: [3, 67]
        broadcast: [3 if operand % 3 != 1 else 1, 67 if operand % 4 != 2 else 1]
    inputs:
      x: {count: 10, shape: shape, pattern: data}
