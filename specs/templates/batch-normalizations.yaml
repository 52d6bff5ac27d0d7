# `x` has a batch, channels and places. Its other inputs have the shape `parameters`.
families:
  layouts:
    why: Each rank takes its own path, and where sizes are equal a parameter can follow the wrong axis unseen.
    main_dtypes: [float32]
    choices:
      layout: &layouts
        vector: {shape: [7], parameters: [1]}
        matrix: {shape: [5, 3], parameters: [3]}
        rank3: {shape: [2, 6, 5], parameters: [6]}
        rank4: {shape: [3, 6, 4, 5], parameters: [6]}
        rank5: {shape: [2, 6, 2, 3, 4], parameters: [6]}
        square: {shape: [4, 4, 4, 4], parameters: [4]}
        one-channel: {shape: [3, 1, 5, 2], parameters: [1]}
        one-place: {shape: [5, 6, 1, 1], parameters: [6]}
        one-image: {shape: [1, 3, 5, 2], parameters: [3]}
      epsilon: [null, 1e-5, 0.5, 0]
      momentum: [null, 0.25]
      mode: {default: {}, not-training: {training_mode: 0}, spatial: {spatial: 1}}
      weights: [constant, fed]
    require: &ranked [&one_dtype T1 == T and T2 == T, version > 7 or count(shape) > 1]
    inputs: &operands
      x: {shape: shape}
      input_var: {role: scale, shape: parameters, form: weights}
    other_inputs: &others {shape: parameters, form: weights}
  training:
    why: Training takes the statistics of the batch, and moves the running ones toward them.
    main_dtypes: [float32]
    choices:
      layout: *layouts
      epsilon: [null, 0.5]
      momentum: [null, 0.9, 0.25, 0, 1]
      weights: [constant, fed]
    # A second run shows running statistics that were written over their inputs.
    define: {training_mode: 1 if version >= 14 else nothing, nothing: null, runs: 2}
    require: *ranked
    inputs: *operands
    other_inputs: *others
    outputs: &statistics {running_mean: true, running_var: true, saved_mean: version < 14, saved_var: version < 14}
  each-activation:
    why: Where `spatial` is 0, each place of each channel has parameters of its own.
    opsets: [7]
    choices:
      parameters: {matrix: [3], rank3: [3, 5], square: [4, 4, 4]}
      trained: [false, true]
      weights: [constant, fed]
    define: {spatial: 0, shape: [4, parameters]}
    require: [*one_dtype]
    inputs: *operands
    other_inputs: *others
    outputs: {running_mean: trained, running_var: trained, saved_mean: trained, saved_var: trained}
  dtypes:
    why: The parameters and the statistics may each have a dtype of their own.
    opsets: [14, 15]
    crossed: [version, T, T1, T2]
    strength: 1
    choices:
      training_mode: [null, 1]
    define: {shape: [2, 3, 4], parameters: [3], weights: constant}
    require: [version >= 15 or T1 == T]
    inputs: *operands
    other_inputs: *others
    outputs: &if_training {running_mean: present(training_mode), running_var: present(training_mode)}
  values:
    why: A common offset shows a variance in one pass, a small variance shows epsilon, and large values overflow float16.
    opsets: [15]
    main_dtypes: [float32]
    choices:
      data:
        offset: {common: 64 if bits(T) == 16 else 30000, size: 8}
        small: {size: 2**-8}
        large: {size: 200}
        level: {common: 3, size: 0}
        with-nan: {data: with_nan}
        with-inf: {data: with_inf}
      epsilon: [null, 1e-3]
      training_mode: [null, 1]
    define: {data: mixed, common: 0, size: 1, parameters: [4], weights: constant}
    require:
      - *one_dtype
      - common == 0 or bits(T) > 16 or T == float16 and size > 0  # otherwise the mean's rounding swamps the spread
    inputs:
      x: {shape: [2, 4, 3, 5], pattern: data, fill: common + size * value}
      input_mean: {shape: [4], fill: common + size * value, form: constant}
      input_var: {role: scale, shape: [4], fill: size * size * value, form: constant}
    other_inputs: *others
    outputs: *if_training
  widths:
    why: Kernels work on whole vectors of channels or of places, and a narrow accumulator shows in a large batch.
    opsets: [15]
    main_dtypes: [float32]
    choices:
      layout:
        len7: {shape: [2, 34, 7]}
        len8: {shape: [2, 16, 2, 4]}
        len9: {shape: [1, 8, 3, 3]}
        len17: {shape: [3, 17, 17]}
        len65: {shape: [2, 64, 5, 13]}
        len4225: {shape: [2, 3, 65, 65]}
        batch1031: {shape: [1031, 9]}
      data: [mixed, positive]
      training_mode: [null, 1]
      weights: [constant, fed]
    define: {parameters: ["shape[1]"]}
    require: [*one_dtype]
    inputs: {<<: *operands, x: {shape: shape, pattern: data}}
    other_inputs: *others
    outputs: *if_training
  changing:
    why: An empty batch gives an empty result, and a compiled program must not remember the sizes of an earlier run.
    choices:
      T: [float32, float16]
      layout: {empty: {shape: [0, 4, 3, 5]}, dynamic: {shape: [1 + 2 * run, 4, 3, 17 - 7 * run], runs: 3}}
      weights: [constant, fed]
    define: {parameters: [4]}
    require: [*one_dtype]
    inputs: *operands
    other_inputs: *others
  followed:
    why: Optimisers fuse an activation into the op, and fold a scale or a bias into its parameters.
    opsets: [15]
    choices:
      T: [float32, float16]
      next: [Relu, LeakyRelu, Sigmoid]
      then: [Add, Mul]
      operand_shape: {by-channel: [4, 1, 1], by-row: [4]}
    define: {shape: [2, 4, 4, 4], parameters: [4], weights: constant}
    require: [*one_dtype]
    inputs: *operands
    other_inputs: *others
    after: [{op: then, inputs: {b: {shape: operand_shape, form: constant}}}, {op: next}]
  at-scale:
    why: A kernel that is chosen by size must still heed every attribute and operand.
    opsets: [15]
    strength: 3
    choices:
      T: [float32]
      layout:
        channels259: {shape: [2, 259, 3]}
        channels32: {shape: [2, 32, 3, 5]}
        len1031: {shape: [2, 3, 1031]}
        batch259: {shape: [259, 5]}
      epsilon: [null, 0.5]
      momentum: [null, 0.25]
      training_mode: [null, 1]
      weights: [constant, fed]
    define: {parameters: ["shape[1]"]}
    require: [*one_dtype]
    inputs: *operands
    other_inputs: *others
    outputs: *if_training
