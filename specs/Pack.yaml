# yaml-language-server: $schema=spec.schema.json
format: 2
op: Pack
extends: packing
rule: The codes of each row along the axis as one stream of bits, the least significant first, cut into words.
source: https://onnx.ai/onnx/operators/onnx__Pack.html
signatures:
  29: {T: [uint8, uint32]}
inputs: {x: uint8}
attributes:
  output_type: {type: dtype, of: T, default: uint8}
outputs: {y: T}
shapes: {y: "[*shape(x)[:along], words, *shape(x)[along + 1:]]"}
meaning:
  length: shape(x)[along]
  y: move(pack_codes(move(x, along, -1) % base, base, group, bits(T)), -1, along)
corners:
  code-out-of-range:
    when: anywhere(x >= base)
    may_refuse: true
    readings:
      undefined: {why: Results for invalid inputs are unspecified., undefined: true}
families:
  layouts:
    choices:
      naming: {default: {}, output-type: {output_type: T}}
    require: [T == uint8 or present(output_type)]
    inputs: &codes
      # Every third row holds only the greatest code, which gives the greatest index.
      x:
        shape: [ahead, N, behind]
        along: count(ahead)
        pattern: varied
        fill: where(row % 3 == 2, R - 1, (value + place * place + row + 1) % R)
  large:
    inputs: *codes
examples:
  - {given: {x: [0, 1, 2, 3, 4, 5, 6, 7], bits: 3}, expect: {y: [136, 198, 250]}}
  - {given: {x: [[1, 2, 3], [31, 0, 16]], bits: 5}, expect: {y: [[65, 12], [31, 64]]}}
  - {types: {T: uint32}, given: {x: [1, 2, 3], bits: 5}, expect: {y: [3137]}}
  - {given: {x: [0, 1, 2, 0, 1, 1, 2], radix: 3, group_size: 5}, expect: {y: [102, 7]}, reject: {y: [46, 135]}}
