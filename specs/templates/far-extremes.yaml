families:
  far-extremes:
    why: A position that is kept in a narrow type, or a block that is left out, shows only far along a slice.
    opsets: [20]
    choices:
      # An 8-bit integer, bfloat16, float16 and the 16-bit integers cannot count past these.
      past: {past-2p8: 2**8, past-2p11: 2**11, past-2p15: 2**15, past-2p16: 2**16}
      layout:
        last-axis: {shape: [2, length], along: -1}
        first-axis: {shape: [length, 2], along: 0}
    define:
      length: past + 67
      peak: 1000 if isfloat(T) else 100
      trough: 0 if isunsigned(T) else -peak
    require: [T != bool]
    inputs:
      x:
        shape: shape
        pattern: positive
        # The second slice has each extreme twice.
        fill: >-
          where(place == past + 3 or row == 1 and place == past + 41, peak,
          where(place == past + 5 or row == 1 and place == past + 65, trough, value))
