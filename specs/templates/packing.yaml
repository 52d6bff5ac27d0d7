# Codes below `base` are packed along an axis, `group` at a time, into words of the dtype T.
attributes:
  axis: {type: int, default: -1}
  bits: {type: int}
  radix: {type: int}
  group_size: {type: int}
requires:
  the axis is one of those of x: -rank(x) <= axis < rank(x)
  either bits is given, or both radix and group_size are: absent(bits) == present(radix) == present(group_size)
  a code has 1 to 8 bits, and the index of a group fits into int64: (absent(bits) or 1 <= bits <= 8) and width > 0
meaning:
  along: axis % rank(x)
  base: 2**bits if present(bits) else radix
  group: 1 if present(bits) else group_size
  width: group_width(base, group)
  # The meaning defines `length`, the number of codes in a row.
  words: -(-length // group * width // bits(T))
# A row has N codes or W words, and `ahead` and `behind` are the other axes.
families:
  layouts:
    why: Codes and groups straddle words, each row starts a new word, and the last group and word may be part empty.
    choices:
      coding:
        bits1: {bits: 1}
        bits2: {bits: 2}
        bits3: {bits: 3}
        bits4: {bits: 4}
        bits5: {bits: 5}
        bits6: {bits: 6}
        bits7: {bits: 7}
        bits8: {bits: 8}
        ternary: {radix: 3, group_size: 5}
        radix5x3: {radix: 5, group_size: 3}
        radix6x1: {radix: 6, group_size: 1}
        radix4x3: {radix: 4, group_size: 3}
        past-32-bits: {radix: 10, group_size: 10}
        past-53-bits: {radix: 3, group_size: 39}
        binary62: {radix: 2, group_size: 62}
        radix256x7: {radix: 256, group_size: 7}
        all-63-bits: {radix: 234, group_size: 8}
      codes: {none: {N: 0}, one: {N: 1}, n7: {N: 7}, n32: {N: 32}, n131: {N: 131}, dynamic: {N: 3 + 31 * run, runs: 3}}
      layout:
        vector: {}
        rows: {ahead: [3]}
        last-axis: {ahead: [2, 3], axis: -1}
        axis0: {behind: [3], axis: 0}
        axis1: {ahead: [7], behind: [7], axis: 1}
        axis-2: {ahead: [2], behind: [5], axis: -2}
        no-rows: {behind: [0], axis: 0}
    define: &sizes
      ahead: []
      behind: []
      runs: 1
      R: 2**bits if present(bits) else radix
  large:
    why: Many long rows are split among threads.
    choices:
      coding: {bits3: {bits: 3}, bits4: {bits: 4}, ternary: {radix: 3, group_size: 5}}
      layout: {rows: {ahead: [17]}, axis0: {behind: [17], axis: 0}}
    define: {<<: *sizes, N: 4099}
