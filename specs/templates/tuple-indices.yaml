# Along the last axis of `indices` lie tuples, each of which names a slice of `x`.
# The meaning defines `batches`, the number of leading axes that x and the indices share.
meaning:
  depth_of_tuples: shape(indices)[-1]
  tuples: shape(indices)[:-1]
  indexed: shape(x)[batches:batches + depth_of_tuples]
  slice_shape: shape(x)[batches + depth_of_tuples:]
  # Which slice of its batch each tuple names.
  slice_number: reshape(sum(where(indices < 0, indices + indexed, indices) * flat_strides(indexed)), tuples)
corners:
  index-out-of-range:
    when: anywhere(not -indexed <= indices < indexed)
    may_refuse: true
    readings:
      undefined: {why: The prose calls an index out of bounds an error., undefined: true}
