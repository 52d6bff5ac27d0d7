# The index of the element that equals `best`, which the meaning defines.
extends: negative-axis
inputs: {x: T}
attributes:
  axis: {type: int, default: 0}
  keepdims: {type: int, default: 1}
  select_last_index: {type: int, default: 0, since: 12}
outputs: {y: int64}
reduction: {axes: axis, keepdims: keepdims == 1}
meaning:
  first: least(where(x == best, position(x), count(x) - 1))
  last: largest(where(x == best, position(x), 0))
  # These change nothing for single numbers. On intervals, they keep the index among those that could be the best.
  earliest: least(where(possibly(x == best), position(x), count(x) - 1))
  latest: largest(where(possibly(x == best), position(x), 0))
  takes_last: present(select_last_index) and select_last_index == 1
  y: maximum(last, minimum(earliest, latest)) if takes_last else minimum(first, maximum(earliest, latest))
corners:
  nan-input:
    when: any(isnan(x))
    readings:
      any-index: {why: "Nothing is said of NaN, but the result must be an index.", between: {y: [0, count(x) - 1]}}
  tie:
    until: 11
    when: first < last
    readings:
      any-of-them: {why: Only version 12 says which of equal elements is taken., between: {y: [first, last]}}
  empty-axis:
    when: count(x) == 0
    may_refuse: true
    readings:
      undefined: {why: An empty axis has no index., undefined: true}
values:
  x: [edges(T), 2**24, 2**53]
settings:
  default: {}
  last: {axis: -1, keepdims: 0}
  last-ties: {axis: -1, select_last_index: 1}
  first-ties: {axis: 0, keepdims: 0, select_last_index: 1}
  middle: {axis: 1}
  middle-ties: {axis: -2, keepdims: 0, select_last_index: 1}
main_settings: [default, last, last-ties]
