# For the ops that add up exponentials.
extends: [long-slices, far-extremes]
families:
  long-slices:
    choices:
      # Small whole numbers do not stay whole under exp. In a flat slice, every term counts.
      data: {exact: null, flat: {data: mixed, spread: 2**-6}}
    define: {spread: 1}
    inputs:
      x: {fill: spread * value}
  common-offset:
    why: The exponentials overflow or vanish unless the greatest element is subtracted first.
    opsets: [18]
    choices:
      T: [floats]
      layout:
        last-axis: {shape: [33, length], along: -1}
        first-axis: {shape: [length, 33], along: 0}
        middle-axis: {shape: [3, length, 11], along: 1}
      sign: {above: 1, below: -1, by-slice: 0}
    define:
      offset: 200 if T == bfloat16 else 1000 if T == float16 else 10000
      length: 19 if T == float64 else 67
    inputs:
      x:
        shape: shape
        fill: 4 * value + offset * (sign if sign != 0 else row % 3 - 1)
