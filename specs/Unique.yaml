# yaml-language-server: $schema=spec.schema.json
format: 2
op: Unique
rule: The distinct elements, or slices along the axis, ascending or in the order in which they first occur.
source: https://onnx.ai/onnx/operators/onnx__Unique.html
signatures:
  11: {T: [ieee-floats, integers, bool]}
  28: {T: [numbers, bool]}
inputs: {x: T}
attributes:
  axis: {type: int}
  sorted: {type: int, default: 1}
outputs: {y: T, indices: int64, inverse_indices: int64, counts: int64}
optional_outputs: [indices, inverse_indices, counts]
requires:
  the axis is one of those of x: absent(axis) or -rank(x) <= axis < rank(x)
shapes:
  y: "[*shape(whole)[:along], found, *shape(whole)[along + 1:]]"
  indices: "[found]"
  inverse_indices: "[n]"
  counts: "[found]"
meaning:
  whole: x if present(axis) else reshape(x, [-1])
  along: axis % rank(x) if present(axis) else 0
  n: shape(whole)[along]
  width: prod([1, *shape(whole)[:along], *shape(whole)[along + 1:]])[0]
  # The prose's fourth example orders slices by their elements in row-major order.
  rows: reshape(move(whole, along, 0), [n, width])
  order: lexical_ranking(rows)
  ordered: take(rows, order, 0)
  is_new: range(n) == 0 or reshape(any(ordered != take(ordered, range(n) - 1, 0)), [n])
  found: sum(is_new)[0]
  firsts: take(order, true_places(is_new)[0], 0)
  listing: range(found) if sorted != 0 else ranking(firsts)
  listed: take(firsts, listing, 0)
  y: take(whole, listed, along)
  indices: listed
  inverse_indices: take(ranking(listing), take(cumulative(is_new) - 1, ranking(order), 0), 0)
  counts: tally(inverse_indices, found)
  # For the invariants.
  right_rows: take(rows, listed, 0)
  right_numbers: take(right_rows, true_places(not any(isnan(right_rows)))[0], 0)
  given_rows: reshape(move(y, along, 0), [shape(y)[along], width])
  given_numbers: take(given_rows, true_places(not any(isnan(given_rows)))[0], 0)
  restored: take(given_rows, inverse_indices, 0)
  pointed_at: take(rows, indices, 0)
  has_slices: shape(y)[along] > 0 and not anywhere(shape(y) != shape(whole) and range(rank(whole)) != along)
corners:
  nan-input:
    when: anywhere(isnan(x))
    readings:
      any-number-of-nans:
        why: NaN equals nothing, but numpy.unique, to which the prose refers, merges NaNs.
        any_size: [y, indices, counts]
        holds:
          the slices without NaN are the distinct ones, in order: >
            has_slices and shape(given_numbers)[0] == shape(right_numbers)[0] and given_numbers == right_numbers
          each slice of y is the one at its index: >
            has_slices and count(indices) == shape(y)[along] and not anywhere(not 0 <= indices < n)
            and (pointed_at == given_rows or isnan(pointed_at) and isnan(given_rows))
          the inverse indices restore x: >
            has_slices and not anywhere(not 0 <= inverse_indices < shape(y)[along])
            and (restored == rows or isnan(restored) and isnan(rows))
          the counts add up to the number of slices: sum(counts) == n
families:
  every-dtype:
    why: Elements must be compared in their own type, with its extremes. The two zeros are equal.
    crossed: [version]
    choices:
      sorted: [null, 0]
    inputs:
      x: {shape: [3, 45], pattern: varied, fill: "where(isnan(value), place > 9, value)"}
    outputs: &all {indices: true, inverse_indices: true, counts: true}
  axes:
    why: Slices are compared by all their elements in order, and each output may be asked for without the others.
    main_dtypes: [float32]
    choices:
      T: [float32, int8, int64]
      layout:
        default: {shape: [3, 4, 2]}
        scalar: {shape: []}
        vector: {shape: [13], axis: 0}
        rows: {shape: [11, 2], axis: 0}
        columns: {shape: [3, 17], axis: 1}
        square: {shape: [3, 3], axis: -1}
        middle: {shape: [2, 29, 2], axis: -2}
        last: {shape: [2, 2, 29], axis: 2}
      sorted: [null, 1, 0]
      wanted:
        alone: {first: false, inverse: false, counted: false}
        indices: {first: true, inverse: false, counted: false}
        inverse: {first: false, inverse: true, counted: false}
        counts: {first: false, inverse: false, counted: true}
        every-output: {first: true, inverse: true, counted: true}
    inputs:
      x: {shape: shape, pattern: whole, fill: "value if absent(axis) else where(value < 0, -2, 1)"}
    outputs: {indices: first, inverse_indices: inverse, counts: counted}
  neighbours:
    why: Values one step apart merge in a narrower type, and the two zeros stay apart in a table of bit patterns.
    choices:
      T: [ieee-floats, int32, int64, uint64]
      axis: [null, 0]
      data:
        steps: {base: 1 if isfloat(T) else highest(T) - 9, gap: epsilon(T) if isfloat(T) else 1}
        zeros: {base: -0.0, gap: 0.0}
    inputs:
      x: {shape: [19, 1], pattern: whole, fill: base + gap * value}
    outputs: *all
  large:
    why: Counts and indices may be kept in a narrow type, and a table must grow.
    choices:
      T: [float32, int64]
      layout:
        few-values: {shape: [2**14 + 3], data: whole}
        many-values: {shape: [4099], data: varied}
        many-rows: {shape: [1031, 3], axis: 0, data: whole}
      sorted: [null, 0]
    inputs:
      x: {shape: shape, pattern: data, fill: "where(isnan(value), 1, value)"}
    outputs: *all
  with-nan:
    why: NaNs may merge or not, but they must not swallow numbers, nor repeat them.
    choices:
      T: [float32, float64]
      sorted: [null, 0]
      first_nan: [0, 4]
    inputs:
      x: {shape: [17], pattern: whole, fill: "where(place % 7 == first_nan, nan, value)"}
    outputs: *all
  changing:
    why: An empty input has no elements, and the sizes of the results follow each run's data.
    choices:
      T: [float32, int64]
      axis: [null, 0]
      layout:
        empty: {rows: 0}
        level: {scale: 0}
        new-data: {scale: run % 2, runs: 3}
        dynamic: {rows: 9 - 4 * run, runs: 3}
    define: {rows: 7, scale: 1}
    inputs:
      x: {shape: [rows, 2], pattern: whole, fill: 5 + scale * value}
    outputs: *all
examples:
  - given: {x: [2, 1, 1, 3, 4, 3], sorted: 0}
    expect: {y: [2, 1, 3, 4], indices: [0, 1, 3, 4], inverse_indices: [0, 1, 1, 2, 3, 2], counts: [1, 2, 2, 1]}
  - given: {x: [[1, 0, 1], [0, 5, 0]], axis: 1}
    expect: {y: [[0, 1], [5, 0]], indices: [1, 0], inverse_indices: [1, 0, 1], counts: [1, 2]}
