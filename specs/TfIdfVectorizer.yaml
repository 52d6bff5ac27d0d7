# yaml-language-server: $schema=spec.schema.json
format: 2
op: TfIdfVectorizer
rule: How often each n-gram of a pool occurs in each row, cut off at 1 or not, and times its weight or not.
source: https://onnx.ai/onnx/operators/onnx__TfIdfVectorizer.html
signatures:
  9: {T: [int64, int32, string]}
inputs: {x: T}
attributes:
  max_gram_length: {type: int, required: true}
  max_skip_count: {type: int, required: true}
  min_gram_length: {type: int, required: true}
  mode: {type: string, required: true}
  ngram_counts: {type: ints, required: true}
  ngram_indexes: {type: ints, required: true}
  pool_int64s: {type: ints}
  pool_strings: {type: strings}
  weights: {type: floats}
outputs: {y: float32}
requires:
  the input is a list or a matrix: 1 <= rank(x) <= 2
  the mode is TF, IDF or TFIDF: mode == 'TF' or mode == 'IDF' or mode == 'TFIDF'
  there is one pool, of the input's kind: present(pool_strings) == (T == string) and present(pool_int64s) == (T != string)
  the lengths are positive and in order, and no skip is negative: 1 <= min_gram_length <= max_gram_length and max_skip_count >= 0
  each section of the pool holds whole n-grams: ngram_counts[0] >= 0 and not anywhere(sections < 0 or sections % lengths != 0)
  each n-gram has one index, which is not negative: count(ngram_indexes) == sum(sections // lengths)[0] and least(ngram_indexes)[0] >= 0
  each n-gram has one weight: absent(weights) or count(weights) == count(ngram_indexes)
shapes: {y: "[*shape(x)[:-1], width]"}
meaning:
  pool: text(pool_strings) if present(pool_strings) else pool_int64s
  sections: "[*ngram_counts[1:], count(pool)] - ngram_counts"
  lengths: 1 + range(count(ngram_counts))
  width: largest(ngram_indexes)[0] + 1
  rows: reshape(x, [prod(shape(x)[:-1])[0], shape(x)[-1]])
  found: gram_counts(rows, pool, ngram_counts, [min_gram_length, max_gram_length], max_skip_count)
  # "The i-th element in weights is the weight of the i-th n-gram in pool."
  scales: weights if present(weights) else 1
  scaled: found if mode == 'TF' else minimum(found, 1) * scales if mode == 'IDF' else found * scales
  # "Y[ngram_indexes[i]] indicates the times that the i-th n-gram is found."
  places: broadcast(ngram_indexes, shape(found))
  zeros: broadcast(0, [shape(rows)[0], width])
  y: reshape(scatter(zeros, places, scaled, 1), [*shape(x)[:-1], width])
  terms: reshape(scatter(zeros, places, found, 1), shape(y))
corners:
  repeated-entry:
    when: repeats_a_gram(pool, ngram_counts) or anywhere(sort(ngram_indexes)[1:] == sort(ngram_indexes)[:-1])
    may_refuse: true
    readings:
      undefined: {why: The prose does not say what two equal n-grams or two equal indexes give., undefined: true}
  longer-than-the-pool:
    when: max_gram_length > count(ngram_counts)
    may_refuse: true
    readings:
      none-found: {why: "The prose ignores an n-gram that is not in the pool, but ngram_counts gives no start for these."}
accuracy:
  # A count times a weight may be reached by adding the weight once for each find.
  ulps: terms
  exact: mode != 'TFIDF' or absent(weights) or terms <= 1
  source: the bound of a sum in any order (Higham, chapter 4)
examples:
  - types: {T: int64}
    given:
      {x: [94, 17, 36, 12, 28], pool_int64s: [94, 17, 17, 28, 36, 17], ngram_counts: [0, 0], ngram_indexes: [3, 0, 1],
       mode: "'TF'", min_gram_length: 2, max_gram_length: 2, max_skip_count: 2}
    expect: {y: [1, 0, 0, 1]}
  - types: {T: string}
    given:
      {x: [[a, b, a], [b, b, b]], pool_strings: [a, b], ngram_counts: [0], ngram_indexes: [1, 0], weights: [0.5, 3],
       mode: "'TFIDF'", min_gram_length: 1, max_gram_length: 1, max_skip_count: 1}
    expect: {y: [[3, 1], [9, 0]]}
    reject: {y: [[0.5, 6], [1.5, 1]]}
families:
  grams:
    why: Every range of lengths with every skip, on so few kinds of token that most n-grams occur.
    crossed: [mode, order]
    choices:
      T: [int64, int32, string]
      mode: [TF, IDF, TFIDF]
      order:
        in-order: {ngram_indexes: range(9)}
        shuffled: {ngram_indexes: [4, 0, 7, 2, 8, 1, 3, 6, 5]}
        with-gaps: {ngram_indexes: 2 * range(9) + 1}
      span:
        n1: {min_gram_length: 1, max_gram_length: 1}
        n1-2: {min_gram_length: 1, max_gram_length: 2}
        n1-3: {min_gram_length: 1, max_gram_length: 3}
        n2: {min_gram_length: 2, max_gram_length: 2}
        n2-3: {min_gram_length: 2, max_gram_length: 3}
        n3: {min_gram_length: 3, max_gram_length: 3}
      max_skip_count: [0, 1, 2, 40]
      weighted: {default: {weights: null}, weighted: {weights: [0.1, 2, -3, 0.7, 5, 1.3, 0, 11, 0.25]}}
      sizes: {list: [29], matrix: [3, 17], square: [9, 9]}
    define: &pool
      items: [0, 1, 3, 0, 1, 1, 0, 2, 2, 3, 0, 0, 1, 2, 2, 2, 2]
      ngram_counts: [0, 3, 11]
      numbers: "[0, -7, 2**31 - 1, 5, 2**32 + 5 if T == int64 else 6]"
      tokens: text(['a', 'A', 'a b', '\xe9', 'ab']) if T == string else numbers
      pool_int64s: none if T == string else take(numbers, items, 0)
      pool_strings: >-
        ['a', 'A', '\xe9', 'a', 'A', 'A', 'a', 'a b', 'a b', '\xe9', 'a', 'a', 'A', 'a b', 'a b', 'a b', 'a b']
        if T == string else none
      none: null
    inputs: &tokens
      x: {shape: sizes, role: index, size: 5, pattern: positive, fill: "take(tokens, value, 0)"}
  rows:
    why: No n-gram crosses the end of a row, even where a row is shorter than the n-gram or a thread takes several.
    crossed: [sizes]
    choices:
      T: [int64, int32, string]
      sizes: {one: [1], two: [2], column: [7, 1], pairs: [9, 2], one-row: [1, 11], empty: [0], no-columns: [2, 0], long: [1031], tall: [131, 7], dynamic: [1 + run, 9 - 3 * run]}
      mode: [TF, TFIDF]
      max_skip_count: [0, 3]
    define:
      <<: *pool
      runs: 3
      min_gram_length: 1
      max_gram_length: 3
      ngram_indexes: range(9)
      weights: 0.1 + range(9)
    inputs: *tokens
  sections:
    why: A pool may have no n-gram of some length.
    choices:
      T: [int64, string]
      section:
        only-pairs: {ngram_counts: [0, 0, 6], ngram_indexes: [2, 0, 1]}
        only-triples: {ngram_counts: [0, 0, 0], ngram_indexes: [1, 0]}
        no-pairs: {ngram_counts: [0, 3, 3], ngram_indexes: [0, 1, 2, 3]}
        no-triples: {ngram_counts: [0, 2, 6], ngram_indexes: [0, 1, 2, 3]}
      min_gram_length: [1, 2]
      max_skip_count: [0, 2]
    define:
      mode: "'TF'"
      max_gram_length: 3
      sizes: [2, 67]
      tokens: text(['a', 'b', 'c', 'a', 'b']) if T == string else [1, 2, 3, 1, 2]
      pool_int64s: none if T == string else [1, 2, 3, 2, 2, 1]
      pool_strings: "['a', 'b', 'c', 'b', 'b', 'a'] if T == string else none"
      none: null
    inputs: *tokens
