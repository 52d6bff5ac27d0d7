# A sum of integer products, `total`, which may be kept in 32 bits.
corners:
  accumulator-overflow:
    when: isinteger(T1) and isinteger(T2) and reshape(not lowest(int32) <= total <= highest(int32), result_shape)
    readings:
      undefined: {why: The accumulation "may overflow if and only if in 32 bits"., undefined: true}
