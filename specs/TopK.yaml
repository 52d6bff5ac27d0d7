# yaml-language-server: $schema=spec.schema.json
format: 2
op: TopK
extends: rankings
rule: The k largest or smallest elements along the axis, best first, and their indices. Of equal ones, the lower index wins.
source: https://onnx.ai/onnx/operators/onnx__TopK.html
signatures:
  1: {T: [ieee-floats]}
  10: {T: [ieee-floats]}
  11: {T: [ieee-floats, integers]}
  24: {T: [numbers]}
lowest_opset: 7
inputs:
  x: T
  k: {type: int64, shape: [1], since: 10}
attributes:
  k: {type: int, required: true, until: 1}
  axis: {type: int, default: -1}
  largest: {type: int, default: 1, since: 11}
  sorted: {type: int, default: 1, since: 11}
outputs: {values: T, indices: int64}
requires:
  the axis is one of those of x: -rank(x) <= axis < rank(x)
  the axis has k elements: 0 <= taken <= n
shapes: {values: result_shape, indices: result_shape}
meaning:
  along: axis % rank(x)
  n: shape(x)[along]
  taken: reshape(k, [])
  result_shape: "[*shape(x)[:along], taken, *shape(x)[along + 1:]]"
  rows: move(x, along, -1)
  descending: absent(largest) or largest != 0
  keys: -rows if descending else rows
  # "The element with the lower index will appear first", in every version.
  best: take(ranking(keys), range(taken), -1)
  least_keys: take(sort(keys), range(taken), -1)
  values: move(-least_keys if descending else least_keys, -1, along)
  indices: move(best, -1, along)
  # For the invariants.
  chosen: move(indices, along, -1)
  row_starts: n * reshape(range(prod([1, *shape(rows)[:-1]])[0]), [*shape(rows)[:-1], 1])
  pointed_at: move(take(reshape(rows, [-1]), row_starts + minimum(maximum(chosen, 0), n - 1), 0), -1, along)
  agree: values == pointed_at or isnan(values) and isnan(pointed_at)
  in_order: absent(sorted) or sorted != 0
  are_the_best: chosen == best if in_order else sort(chosen) == sort(best)
  ascending: sort(chosen)
  distinct: all(0 <= chosen < n) and all(take(ascending, range(taken)[1:], -1) > take(ascending, range(taken)[:-1], -1))
corners:
  no-elements:
    when: taken == 0
    may_refuse: true
    readings:
      empty: {why: "The prose asks for a positive k, and its shapes give empty results for 0."}
  unsorted:
    when: not in_order and taken > 0 and not anywhere(isnan(x))
    readings:
      any-order:
        why: With sorted=0, the prose leaves the order undefined.
        holds:
          each value is the element at its index: agree
          the indices are those of the best k: are_the_best
  nan-input:
    when: taken > 0 and anywhere(isnan(x))
    readings:
      any-rank:
        why: Nothing is said of NaN, which leaves its slice without an order.
        holds:
          each value is the element at its index: agree
          the indices are distinct places on the axis: distinct
          the indices of a slice without NaN are those of the best k: any(isnan(rows)) or are_the_best
no_effect:
  sorted: {why: Sorted is one of the orders that sorted=0 allows., since: 11}
examples:
  - given: {x: [[1, 7, 3, 7], [4, 3, 2, 1]], k: [2]}
    expect: {values: [[7, 7], [4, 3]], indices: [[1, 3], [0, 1]]}
    reject: {indices: [[3, 1], [3, 2]]}
  - {given: {x: [[2, 5], [1, 5], [1, 4]], k: [1], axis: 0, largest: 0}, expect: {values: [[1, 4]], indices: [[1, 2]]}}
  - {types: {T: int64}, given: {x: [lowest(T), 2**53, 2**53 + 1], k: [1]}, expect: {indices: [2]}}
