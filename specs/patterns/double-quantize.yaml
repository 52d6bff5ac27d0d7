format: 1
pattern: double-quantize
why: Two pairs of Quantize and Dequantize in a row become one. That is right only if the second changes nothing.
source:
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/double_qdq_pairs_remover.cc
  - https://github.com/microsoft/onnxruntime/blob/main/onnxruntime/core/optimizer/qdq_transformer/qdq_s8_to_u8.cc
  - https://github.com/microsoft/onnxruntime/issues/25259
dtypes: [uint8]
inputs:
  x: {type: float32, shape: [4, 8]}
constants:
  first_scale: 0.75
  first_zero: 3
  second_scale: 0.75
  second_zero: 3
graph: |
  first = QuantizeLinear(x, first_scale, first_zero)
  once = DequantizeLinear(first, first_scale, first_zero)
  second = QuantizeLinear(once, second_scale, second_zero)
  y = DequantizeLinear(second, second_scale, second_zero)
variants:
  signed: {dtypes: [int8]}
  signed-then-unsigned: {constants: {first_zero: {type: int8, value: 3}}}
  ranges-that-only-touch: {constants: {first_zero: 0, second_zero: 255}}
  one-pair:
    why: A signed pair is made unsigned.
    dtypes: [int8]
    graph: |
      first = QuantizeLinear(x, first_scale, first_zero)
      y = DequantizeLinear(first, second_scale, second_zero)
  one-pair-with-its-dtype-named:
    dtypes: [int8]
    opsets: [21]
    graph: |
      first = QuantizeLinear <output_dtype = $T> (x, first_scale, first_zero)
      y = DequantizeLinear(first, first_scale, first_zero)
  second-read-twice:
    why: Every Dequantize of the second Quantize must be given the new parameters.
    constants: {second_scale: 0.25, second_zero: 12}
    graph: |
      first = QuantizeLinear(x, first_scale, first_zero)
      once = DequantizeLinear(first, first_scale, first_zero)
      second = QuantizeLinear(once, second_scale, second_zero)
      y = DequantizeLinear(second, second_scale, second_zero)
      y2 = DequantizeLinear(second, first_scale, second_zero)
