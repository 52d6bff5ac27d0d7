# Long sums. There are 33 slices, so that the limit on a whole tensor's error has something to average.
families:
  long-slices:
    why: A narrow accumulator or a lost term shows only in a long slice, and most plainly when the terms have one sign.
    opsets: [18]
    choices:
      T: [floats]
      layout:
        last-axis: {shape: [33, length], along: -1}
        first-axis: {shape: [length, 33], along: 0}
        middle-axis: {shape: [3, length, 11], along: 1}
      data:
        # A running total in float16 stalls at 2,048.
        positive: {data: positive, length: 4099 if bits(T) == 16 else 1031}
        sparse: sparse
        exact: exact
    define: {length: 1031}
    crossed: [T, layout, data]
    strength: 1
    inputs:
      x: {shape: shape, pattern: data, fill: abs(value) if data == exact else value}
  one-long-slice:
    why: A kernel that has one result to make splits the slice among its threads.
    opsets: [18]
    choices:
      T: [floats]
      data:
        positive: {data: positive}
        negative: {data: negative}
        ones: {data: positive, element: 1}
    define: {along: 0}
    inputs:
      x: {shape: [8195], pattern: data, fill: element if present(element) else value}
