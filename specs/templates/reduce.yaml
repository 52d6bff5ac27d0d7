# The Reduce family. The axes are an attribute before version 18, and an input from it on.
extends: negative-axis
inputs:
  x: T
  axes: {type: int64, shape: list, optional: true, since: 18}
attributes:
  axes: {type: ints, until: 17}
  keepdims: {type: int, default: 1}
  noop_with_empty_axes: {type: int, default: 0, since: 18}
outputs: {y: T}
reduction: {axes: axes, keepdims: keepdims == 1, noop: present(noop_with_empty_axes) and noop_with_empty_axes == 1}
settings:
  last: {axes: [-1], keepdims: 0}
  first: {axes: [0]}
  all: {}
  middle: {axes: [1]}
  inner: {axes: [1, 2], keepdims: 0}
  apart: {axes: [0, 2], keepdims: 0}
  unordered: {axes: [3, -4]}
  trailing: {axes: [-2, -1]}
  each: {axes: [0, 1, 2, 3], keepdims: 0}
  empty: {axes: [], noop_with_empty_axes: 0}
  to-scalar: {keepdims: 0}
  noop: {noop_with_empty_axes: 1}
  empty-noop: {axes: [], noop_with_empty_axes: 1, keepdims: 0}
  noop-with-axes: {axes: [2], noop_with_empty_axes: 1}
main_settings: [last, first, all]
