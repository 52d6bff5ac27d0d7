# For an op that only moves the elements of `x`. The spec defines its other operands, for a shape of [3, 2, 4].
families:
  strings:
    why: A string is an object of its own, so a kernel that copies bytes needs another path for it.
    choices:
      T: [string]
      data: {words: mixed, edges: varied}
    define: {runs: 2}
    inputs:
      x: {shape: [3, 2, 4], pattern: data}
