families:
  every-dtype:
    why: A copy must keep every bit, in every version.
    choices:
      layout:
        square: {shape: [5, 5, 5], perm: [0, 2, 1]}
        channels-last: {shape: [2, 3, 4, 5], perm: [0, 2, 3, 1]}
        rotated: {shape: [3, 4, 5], perm: [2, 0, 1]}
        rows-whole: {shape: [3, 4, 5], perm: [1, 0, 2]}
    inputs:
      x: {shape: shape, pattern: varied}
  orders:
    why: Kernels merge the axes that stay together and drop those of 1, and a square shape hides the inverse order.
    opsets: [13, newest]
    crossed: [version]
    choices:
      T: [float32]
      perm: [
        [0], [0, 1], [1, 0], [0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0],
        [0, 1, 2, 3], [0, 1, 3, 2], [0, 2, 1, 3], [0, 2, 3, 1], [0, 3, 1, 2], [0, 3, 2, 1],
        [1, 0, 2, 3], [1, 0, 3, 2], [1, 2, 0, 3], [1, 2, 3, 0], [1, 3, 0, 2], [1, 3, 2, 0],
        [2, 0, 1, 3], [2, 0, 3, 1], [2, 1, 0, 3], [2, 1, 3, 0], [2, 3, 0, 1], [2, 3, 1, 0],
        [3, 0, 1, 2], [3, 0, 2, 1], [3, 1, 0, 2], [3, 1, 2, 0], [3, 2, 0, 1], [3, 2, 1, 0],
        [0, 2, 1, 3, 4], [4, 0, 3, 1, 2], [0, 1, 4, 2, 5, 3], [0, 3, 5, 1, 2, 4], [7, 2, 0, 5, 1, 6, 4, 3],
      ]
      shape:
        unequal: 2 + position(perm) % 4
        square: 0 * perm + (3 if count(perm) < 6 else 2)
        with-ones: where(position(perm) % 3 == 1, 1, 2 + position(perm))
    inputs:
      x: {shape: shape, pattern: varied}
  reversed:
    why: With no `perm`, the axes are reversed.
    choices:
      T: [float32, int64]
      shape: {rank0: [], rank1: [5], square: [4, 4], rank3: [2, 3, 4], cube: [3, 3, 3], rank5: [2, 3, 1, 4, 5]}
    inputs:
      x: {shape: shape, pattern: varied}
  blocks:
    why: Kernels move tiles whose size depends on the element's width, and treat what is left over apart.
    opsets: [13, newest]
    crossed: [version]
    choices:
      T: [uint8, float16, float32, int64]
      layout:
        16x16: {shape: [16, 16], perm: [1, 0]}
        17x33: {shape: [17, 33], perm: [1, 0]}
        259x259: {shape: [259, 259], perm: [1, 0]}
        channels-last: {shape: [2, 19, 7, 9], perm: [0, 2, 3, 1]}
        channels-first: {shape: [2, 7, 9, 19], perm: [0, 3, 1, 2]}
        heads: {shape: [2, 9, 3, 17], perm: [0, 2, 1, 3]}
        scattered: {shape: [3, 5, 2, 7, 4], perm: [3, 0, 4, 2, 1]}
    inputs:
      x: {shape: shape, pattern: varied}
  changing:
    why: Empty axes move like any other, and a compiled program must not remember the sizes of an earlier run.
    opsets: [13, newest]
    choices:
      T: [float32, int32]
      perm: [null, [1, 2, 0], [0, 2, 1]]
      layout:
        empty-first: {shape: [0, 2, 3]}
        empty-last: {shape: [2, 3, 0]}
        dynamic: {shape: [1 + 2 * run, 3, 9 - 4 * run], runs: 3}
        dynamic-empty: {shape: [2, 5 * (run % 2 == 0), 3], runs: 3}
    inputs:
      x: {shape: shape, pattern: varied}
