format: 1
since: {QuantizeLinear: 10, DequantizeLinear: 10}
ops:
  QuantizeLinear:
    - &fed
      only_if: scale == 'fed' or scale == 'computed' or zero_point == 'fed' or zero_point == 'computed'
      refuse: The layer needs its scale and its zero point when it is built.
    - only_if: T1 != T2 or T1 == int32 or present(precision) and precision != T1
      refuse: The quantize layer takes a float, and a scale of that dtype.
    - when: {T3: int8, block_size: 0}
      ignores: [saturate, output_dtype, precision]
      call: net.quantize(x, scale, zero_point, axis, "int8")
  DequantizeLinear:
    - *fed
    - only_if: T2 != T3
      refuse: The dequantize layer's result has the dtype of its scale.
    - when: {T1: int8, block_size: 0}
      ignores: [output_dtype]
      call: net.quantize(x, scale, zero_point, axis, T3)
