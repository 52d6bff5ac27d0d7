# RandomUniform and RandomNormal, whose attributes give the shape and the dtype.
attributes:
  dtype: {type: dtype, of: T, default: float32}
  shape: {type: ints, required: true}
outputs: {y: T}
requires:
  no size is negative: not anywhere(shape < 0)
meaning: {sizes: shape}
families:
  every-dtype: {define: {dtype: T}}
  many-draws: {choices: {T: [float32]}}
