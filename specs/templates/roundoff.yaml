# How far rounding can move a sum of `n` terms, of which `nonzero` are not 0. The meaning defines those two.
# Errors are in units of u times the mass, which is the sum of the terms' sizes. docs/accuracy.md derives them.
meaning:
  u: epsilon(T) / 2
  depth: ceil(log(maximum(n, 1)) / log(2) - 1e-9) + 1  # the levels of a pairwise sum, and one to spare
  # In 32 and 64 bits, any order. In 16 bits, pairwise, or any order with a float32 accumulator.
  additions: nonzero if bits(T) > 16 else minimum(nonzero, depth) + nonzero * 2**-24 / u
