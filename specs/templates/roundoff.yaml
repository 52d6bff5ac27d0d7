# How far rounding can move a sum of `n` terms, of which `nonzero` are not 0. The meaning defines those two.
# Errors are in units of u times the mass, which is the sum of the terms' sizes. docs/accuracy.md derives them.
meaning:
  u: epsilon(T) / 2
  share: 1  # of the mass that is left in the total, when the terms have cancelled
  depth: ceil(log(maximum(n, 1)) / log(2) - 1e-9) + 1  # the levels of a pairwise sum, and one to spare
  pairwise: minimum(minimum(nonzero, depth), 4 + depth * share)
  in_float32: minimum(nonzero, 1) + nonzero * (1 + share) / 2 * 2**-24 / u
  # In 32 and 64 bits, any order. In 16 bits, pairwise, or any order with a float32 accumulator.
  additions: nonzero if bits(T) > 16 else maximum(pairwise, in_float32)
