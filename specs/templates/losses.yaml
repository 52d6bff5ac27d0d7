# `x` has a batch, `classes` and places. `target` names a class for each sample, and `weight` has one for each class.
families:
  attributes:
    why: The reduction, the weights and an ignored class together decide the divisor, and equal sizes hide a wrong axis.
    strength: 3
    opsets: [13]
    choices:
      T: [float32]
      Tind: [int64]
      reduction: &reductions {default: null, mean: "'mean'", sum: "'sum'", none: "'none'"}
      ignore_index: {default: null, ignore-first: 0, ignore-last: classes - 1, ignore-1: -1, ignore-100: -100, ignore-beyond: classes}
      weighted: [false, true]
      layout:
        matrix: {batch: 7, classes: 5, places: []}
        rank3: {batch: 3, classes: 5, places: [4]}
        square: {batch: 4, classes: 4, places: [4, 4]}
        rank5: {batch: 2, classes: 3, places: [2, 1, 4]}
    define: &usual {weights: constant, data: mixed, size: 4, every: 3}
    inputs: &operands
      x: {shape: [batch, classes, places], pattern: data, fill: size * value}
      target:
        role: index
        size: classes
        pattern: positive
        shape: [batch, places]
        fill: "where((row + place) % every == 0, ignore_index, value) if present(ignore_index) else value"
      weight: {role: scale, shape: [classes], form: weights, when: weighted}
  dtypes:
    why: Each version has a kernel for each dtype, or a function body that must convert its constants.
    crossed: [version]
    choices:
      reduction: *reductions
      ignore_index: {default: null, ignore-first: 0, ignore-100: -100}
      weighted: [false, true]
      layout: {matrix: {batch: 7, classes: 5, places: []}, rank3: {batch: 3, classes: 3, places: [4]}}
      weights: [constant, fed]
    define: {<<: *usual, data: negative, size: 2}
    inputs: *operands
  all-ignored:
    why: With every sample ignored, a sum is 0 and a mean has no divisor.
    choices:
      T: [float32]
      reduction: *reductions
      ignore_index: [1, -100]
      weighted: [false, true]
    define: {<<: *usual, batch: 3, classes: 4, places: [2], every: 1}
    inputs: *operands
  values:
    why: Only the sample's own class counts, whatever the others hold, and large scores overflow an exponential.
    opsets: [13]
    choices:
      T: [float32, float16]
      Tind: [int64]
      data: {large: {size: 500}, with-nan: {data: with_nan}, with-inf: {data: with_inf, size: -1}}
      reduction: {none: "'none'", mean: "'mean'"}
      ignore_index: [null, 0]
    define: {<<: *usual, batch: 9, classes: 3, places: [], weighted: false}
    inputs: *operands
  many:
    why: A narrow accumulator or counter shows among many samples, and a narrow index among many classes.
    opsets: [22]
    choices:
      Tind: [int64]
      layout:
        many-samples: {batch: 4099, classes: 2, places: []}
        many-places: {batch: 2, classes: 3, places: [17, 33]}
        many-classes: {batch: 3, classes: 4099, places: []}
      reduction: {mean: "'mean'", sum: "'sum'"}
      weighted: [false, true]
    define: {<<: *usual, data: negative, ignore_index: -100, every: 5}
    require: [T != bfloat16 or batch == 3]  # a long mean in bfloat16 may err by a tenth
    inputs: *operands
  changing:
    why: An empty batch has a sum of 0, and a compiled program must not remember the sizes of an earlier run.
    choices:
      T: [float32]
      layout: {empty: {batch: 0}, dynamic: {batch: 1 + 3 * run, classes: 9 - 3 * run, runs: 3}}
      reduction: {none: "'none'", sum: "'sum'"}
    define: {<<: *usual, classes: 3, places: [2], weighted: false, ignore_index: null}
    inputs: *operands
