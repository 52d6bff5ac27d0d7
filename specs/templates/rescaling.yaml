# Quantises `total`, a sum of the products of `left` and `right` whose sizes add up to `mass`.
# The meaning defines those, the operands' scales `left_scale` and `right_scale`, and the scales' dtype `scaled_in`.
extends: [accumulating, quantising]
requires:
  the result has one scale and one zero point: prod(shape(y_scale))[0] == prod(shape(y_zero_point))[0] == 1
meaning:
  divisor: reshape(y_scale, [])
  zero: reshape(y_zero_point, [])
  product_scale: left_scale * right_scale
  multiplier: product_scale / divisor
  ratio: total * product_scale / divisor
  # A Mul and a Div of the scales and a Mul of the sum, each with its bound.
  relative_error: >
    ulp(product_scale, scaled_in) / abs(product_scale) + 2.5 * ulp(multiplier, scaled_in) / abs(multiplier)
    + epsilon(scaled_in)
  # The sum may be converted to float32, or be a float32 sum of dequantised operands.
  sum_error: (4 + 2 * sqrt(count(left))) * 2**-24 * mass
  exactly: >
    isinteger(T1) and isinteger(T2) and mass <= 2**24 and abs(divisor) == 2**52 * ulp(divisor, float64)
    and abs(product_scale) == 2**52 * ulp(product_scale, float64)
  quotient: >
    reshape(within(ratio, where(exactly, 0, relative_error * abs(ratio) + sum_error * abs(multiplier))), result_shape)
  saturating: true
  added_in: scaled_in
