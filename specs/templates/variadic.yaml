inputs:
  x: {type: T, variadic: true}
outputs: {y: T}
broadcast_since: 8
crossing: lean
values:
  x: [edges(T), 3, -7, 2**24, 2**53]
families:
  ten-operands:
    why: Kernels take their operands in groups, of eight for one, and combine the groups afterwards.
    choices:
      data: {mixed: mixed, whole: whole}
      layout:
        same-shape: {shape: [3, 67], since: 6}
        broadcast: {shape: [3 if operand % 3 != 1 else 1, 67 if operand % 4 != 2 else 1], since: 8}
    require: [version >= since]
    inputs:
      x: {count: 10, shape: shape, pattern: data}
