# The Like forms, whose input gives the shape, and by default the dtype.
inputs: {x: Like}
attributes:
  dtype: {type: dtype, of: T, default: Like}
outputs: {y: T}
meaning: {sizes: shape(x)}
families:
  every-dtype:
    crossed: [version, T, Like]
    define: {dtype: T}
    inputs: &input
      x: {shape: shape}
  shapes:
    choices: &floats
      Like: [floats]
    require: &alike [Like == T]
    inputs: *input
  distribution: &plain
    choices: *floats
    require: *alike
    inputs: *input
  one-value: *plain
  seeds: *plain
  many-draws:
    choices: {T: [float32], Like: [bool]}
    inputs: *input
  input-values:
    why: Only the input's shape counts, whatever it holds and however it is given.
    choices:
      Like: [floats]
      form: {fed: fed, constant: constant}
    require: *alike
    inputs:
      x: {shape: [35, 67], pattern: with_nan, form: form}
  dynamic:
    why: The shape follows the input from run to run.
    choices: *floats
    require: *alike
    define: {runs: 3}
    inputs:
      x: {shape: [1 + 20 * run, 67 - run]}
  of-strings:
    why: A tensor of text has a shape too.
    choices: {Like: [string]}
    crossed: [version, T]
    define: {dtype: T, shape: [3, 67]}
    inputs: *input
