# yaml-language-server: $schema=spec.schema.json
format: 2
op: DequantizePacked
rule: The blocks of a GGUF format, decoded in float32 exactly as ONNX specifies, and converted once to the output's dtype.
source: https://onnx.ai/onnx/operators/onnx__DequantizePacked.html
signatures:
  29: {T: [floats]}
inputs: {x: uint8}
attributes:
  format: {type: string, required: true}
  shape: {type: ints, required: true}
  output_dtype: {type: dtype, of: T, default: float32}
outputs: {y: T}
requires:
  the shape has an axis, and no negative size: count(shape) > 0 and not anywhere(shape < 0)
  the last size is a whole number of blocks: shape[-1] % block[0] == 0
  x is a list of just the bytes of those blocks: rank(x) == 1 and count(x) == prod(shape)[0] // block[0] * block[1]
shapes: {y: shape}
meaning:
  block: gguf_block(format)
  # "Decoding arithmetic uses FLOAT precision for all output types", and its roundings are laid down, so there is no bound.
  y: cast(cast(reshape(gguf_decode(x, format), shape), float32), T)
families:
  formats:
    why: Each format has a layout of its own. Random bytes give scales of every size, NaN and infinities included.
    choices:
      format: &formats
        q4_0: "'gguf:q4_0'"
        q4_1: "'gguf:q4_1'"
        q5_0: "'gguf:q5_0'"
        q5_1: "'gguf:q5_1'"
        q8_0: "'gguf:q8_0'"
        q8_1: "'gguf:q8_1'"
        q2_k: "'gguf:q2_k'"
        q3_k: "'gguf:q3_k'"
        q4_k: "'gguf:q4_k'"
        q5_k: "'gguf:q5_k'"
        q6_k: "'gguf:q6_k'"
        q8_k: "'gguf:q8_k'"
        iq2_xxs: "'gguf:iq2_xxs'"
        iq2_xs: "'gguf:iq2_xs'"
        iq2_s: "'gguf:iq2_s'"
        iq3_xxs: "'gguf:iq3_xxs'"
        iq3_s: "'gguf:iq3_s'"
        iq1_s: "'gguf:iq1_s'"
        iq1_m: "'gguf:iq1_m'"
        iq4_nl: "'gguf:iq4_nl'"
        iq4_xs: "'gguf:iq4_xs'"
        tq1_0: "'gguf:tq1_0'"
        tq2_0: "'gguf:tq2_0'"
        mxfp4: "'gguf:mxfp4'"
        nvfp4: "'gguf:nvfp4'"
        q1_0: "'gguf:q1_0'"
        q2_0: "'gguf:q2_0'"
      layout:
        vector: {rows: [], blocks: 7}
        one-block-a-row: {rows: [9], blocks: 1}
        rank3: {rows: [2, 3], blocks: 3}
      naming: {default: {}, output-dtype: {output_dtype: T}}
    crossed: [T]
    strength: 1
    define: &sizes
      shape: [rows, "blocks * gguf_block(format)[0]"]
      bytes: prod(rows)[0] * blocks * gguf_block(format)[1]
    require: [T == float32 or present(output_dtype)]
    inputs: &payload
      x: {shape: [bytes], pattern: varied, fill: value + place * place // 7}
  codebooks:
    why: So many blocks reach all or nearly all of a codebook's rows, and are split among threads.
    choices:
      T: [float32]
      format: *formats
    define: {<<: *sizes, rows: [131], blocks: 3}
    inputs: *payload
  empty:
    why: A size of 0 is literal, and gives an empty tensor.
    choices:
      format: {q4_0: "'gguf:q4_0'", q6_k: "'gguf:q6_k'", iq1_m: "'gguf:iq1_m'"}
      layout: {no-rows: {rows: [0], blocks: 2}, no-blocks: {rows: [3], blocks: 0}}
    define: *sizes
    inputs: *payload
examples:
  # A float16 scale of 2, then 16 bytes whose low nibbles come first.
  - given:
      x: [0, 0x40, 0xF0, 0x19, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0x88]
      format: "'gguf:q4_0'"
      shape: [32]
    expect:
      y: [-16, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 14, -14, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
