# Each of the `indices` names an element of `x`: it has the index's own coordinates, but for the one along the axis.
attributes:
  axis: {type: int, default: 0}
requires:
  the axis is one of those of x: -rank(x) <= axis < rank(x)
  x and the indices have one rank: rank(x) == rank(indices)
  off the axis, the indices are no larger than x: not anywhere(off_axis and shape(indices) > shape(x))
  an empty axis has no element to name: entries > 0 or prod(shape(indices))[0] == 0
meaning:
  along: axis % rank(x)
  off_axis: range(rank(x)) != along
  entries: shape(x)[along]
  # In the flattened x.
  places: >
    strided_places(shape(x), 0 * shape(x), where(off_axis, 1, 0), shape(indices))
    + where(indices < 0, indices + entries, indices) * flat_strides(shape(x))[along]
corners:
  index-out-of-range:
    when: anywhere(not -entries <= indices < entries)
    may_refuse: true
    readings:
      undefined: {why: The prose calls an index out of bounds an error., undefined: true}
