# yaml-language-server: $schema=spec.schema.json
format: 2
op: RotaryEmbedding
rule: In each head, pairs of elements are rotated by the cosine and the sine of their token's position.
source: https://onnx.ai/onnx/operators/onnx__RotaryEmbedding.html
signatures:
  23: {T: [float32, float16, bfloat16]}
inputs:
  x: T
  cos_cache: T
  sin_cache: T
  position_ids: {type: int64, optional: true}
attributes:
  interleaved: {type: int, default: 0}
  num_heads: {type: int}
  rotary_embedding_dim: {type: int, default: 0}
outputs: {y: T}
requires:
  x has an axis of heads, or num_heads divides its last axis: >
    rank(x) == 4 or rank(x) == 3 and present(num_heads) and num_heads > 0 and shape(x)[2] % num_heads == 0
  an even number of a head's elements is rotated: 0 < rotated <= count(heads) and rotated % 2 == 0
  the caches have an element for each pair: count(cos_cache) == count(sin_cache) == half
  the caches are tables if there are position_ids, and otherwise have a row for each token: >
    rank(cos_cache) == rank(sin_cache) == (2 if present(position_ids) else 3) and (absent(position_ids) or rank(position_ids) == 2)
shapes: {y: shape(x)}
meaning:
  # The prose's algorithm, on [batch, sequence, heads, head size].
  heads: move(x, 1, 2) if rank(x) == 4 else reshape(x, [*shape(x)[:2], num_heads, shape(x)[2] // num_heads])
  rotated: count(heads) if rotary_embedding_dim == 0 else rotary_embedding_dim
  half: rotated // 2
  place: range(count(heads))
  pair: place // 2 if interleaved != 0 else place % half
  is_first: place % 2 == 0 if interleaved != 0 else place < half
  partner: place + where(is_first, 1, -1) * (1 if interleaved != 0 else half)
  rows: where(position_ids < 0, position_ids + shape(cos_cache)[0], position_ids)
  cosines: take(cos_cache, rows, 0) if present(position_ids) else cos_cache
  sines: take(sin_cache, rows, 0) if present(position_ids) else sin_cache
  by_token: "[*shape(cosines)[:2], 1, count(heads)]"
  # "real = (cos_cache * x1) - (sin_cache * x2)", "imag = (sin_cache * x1) + (cos_cache * x2)"
  along: heads * reshape(take(cosines, pair, 2), by_token)
  across: take(heads, partner, 3) * reshape(take(sines, pair, 2), by_token) * where(is_first, -1, 1)
  turned: where(place < rotated, along + across, heads)
  y: move(turned, 2, 1) if rank(x) == 4 else reshape(turned, shape(x))
  head_mass: where(place < rotated, abs(along) + abs(across), 0)
  mass: move(head_mass, 2, 1) if rank(x) == 4 else reshape(head_mass, shape(x))
corners:
  position-out-of-range:
    when: present(position_ids) and anywhere(not -shape(cos_cache)[0] <= position_ids < shape(cos_cache)[0])
    may_refuse: true
    readings:
      undefined: {why: The caches have no row for it., undefined: true}
  negative-position:
    when: present(position_ids) and anywhere(position_ids < 0)
    may_refuse: true
    readings:
      from-the-end: {why: "The algorithm's indexing and the body's Gather count from the end, but the prose does not say so."}
  product-overflows:
    when: highest(T) < mass < inf
    readings:
      undefined: {why: A product may overflow where the sum does not., undefined: true}
accuracy:
  unit: epsilon(T) / 2 * mass
  ulps: where(mass > 0, 4, 0)  # a ULP for the products, and one for their sum
  floor: 2 * smallest(T) if T == float16 else 2 * smallest_normal(T)
  source: WebNN mul and add
wrong_body:
  RotaryEmbedding/*/no-tokens_rank3: It reshapes with a -1, which no tokens leave undetermined.
families:
  attributes:
    why: The layout, the pairing, the rotated part and the source of the angles each take their own path.
    main_dtypes: [float32]
    strength: 3
    choices:
      layout: {rank4: {packed: false}, rank3: {packed: true}}
      interleaved: [null, 0, 1]
      rotary_embedding_dim: {default: null, zero: 0, one-pair: 2, most: width - 2, all: width}
      positions: {with-ids: true, no-ids: false}
      sizes:
        unequal: {batch: 2, tokens: 3, heads: 5, width: 8}
        square: {batch: 4, tokens: 4, heads: 4, width: 4}
        one-token: {batch: 3, tokens: 1, heads: 2, width: 6}
    define: &derived
      num_heads: heads if packed else nothing
      nothing: null
      pairs: (width if absent(rotary_embedding_dim) or rotary_embedding_dim == 0 else rotary_embedding_dim) // 2
      table: 11
      weights: constant
    require: [T == float32 or batch == 2]
    inputs: &operands
      x: {shape: "[batch, tokens, heads * width] if packed else [batch, heads, tokens, width]"}
      position_ids: {role: index, size: table, pattern: positive, shape: [batch, tokens], when: positions}
    other_inputs: &caches {shape: "[table, pairs] if positions else [batch, tokens, pairs]", form: weights}
  widths:
    why: Kernels rotate whole vectors and then a tail, and split many tokens among threads.
    choices:
      layout: {rank4: {packed: false}, rank3: {packed: true}}
      interleaved: [0, 1]
      width: [2, 14, 16, 18, 34, 64, 130]
      rotary_embedding_dim: {default: null, half: 2 * ((width + 2) // 4)}
      positions: {with-ids: true, no-ids: false}
      sizes: {few: {tokens: 3, table: 3}, many: {tokens: 19, table: 259}}
      weights: [constant, fed]
    main_dtypes: [float32]
    define: {<<: *derived, batch: 2, heads: 3}
    inputs: *operands
    other_inputs: *caches
  positions:
    why: A position is any row of the caches, which may be fewer than the tokens, and one position is no offset.
    choices:
      T: [float32]
      sizes:
        one-position: {batch: 1, tokens: 1, table: 9}
        short-table: {batch: 2, tokens: 5, table: 2}
        long-table: {batch: 2, tokens: 5, table: 66000}
        dynamic: {batch: 1 + run, tokens: 7 - 3 * run, table: 9, runs: 3}
        no-tokens: {batch: 2, tokens: 0, table: 9}
      layout: {rank4: {packed: false}, rank3: {packed: true}, rank4-heads-given: {packed: false, num_heads: 3}}
      ids: [fed, constant]
    define: {<<: *derived, heads: 3, width: 2, positions: true, rotary_embedding_dim: null}
    require: [ids == fed or batch == 2]
    inputs:
      <<: *operands
      position_ids: {role: index, size: table, pattern: positive, shape: [batch, tokens], form: ids}
    other_inputs: *caches
  special-values:
    why: A NaN or an infinity reaches its partner and no other element, and what is not rotated is copied.
    choices:
      special: [with_nan, with_inf]
      interleaved: [0, 1]
    define: {rotary_embedding_dim: 6}
    inputs: {x: {shape: [1, 2, 3, 8], pattern: special}}
    other_inputs: {shape: [1, 3, 3]}
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    strength: 3
    choices:
      T: [float32]
      layout: {rank4: {packed: false}, rank3: {packed: true}}
      interleaved: [0, 1]
      rotary_embedding_dim: {default: null, most: width - 2}
      positions: {with-ids: true, no-ids: false}
      sizes: {tokens259: {tokens: 259}, heads35: {heads: 35}, width262: {width: 262}, batch19: {batch: 19}}
    define: {<<: *derived, batch: 2, heads: 2, tokens: 3, width: 6, table: 300}
    inputs: *operands
    other_inputs: *caches
examples:
  - given: {x: [[[[1, 2, 3, 4]]]], cos_cache: [[[1, 0]]], sin_cache: [[[10, 100]]]}
    expect: {y: [[[[-29, -400, 13, 200]]]]}
    reject: {y: [[[[-19, 12, -400, 300]]]]}
  - given:
      x: [[[1, 2, 3, 4]]]
      cos_cache: [[7], [1]]
      sin_cache: [[7], [10]]
      position_ids: [[1]]
      num_heads: 1
      interleaved: 1
      rotary_embedding_dim: 2
    expect: {y: [[[-19, 12, 3, 4]]]}
    reject: {y: [[[21, -8, "above(3, T)", 0]]]}
