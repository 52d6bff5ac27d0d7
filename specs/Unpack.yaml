# yaml-language-server: $schema=spec.schema.json
format: 2
op: Unpack
extends: packing
rule: The first `count` codes in each row of words along the axis, the least significant bit first. Padding is ignored.
source: https://onnx.ai/onnx/operators/onnx__Unpack.html
signatures:
  29: {T: [uint8, uint32]}
inputs:
  x: T
  length: {type: int64, shape: []}
outputs: {y: uint8}
requires:
  the count is a scalar, and not negative: rank(length) == 0 and length >= 0
  a row has just the words for that many codes: shape(x)[along] == words
shapes: {y: "[*shape(x)[:along], length, *shape(x)[along + 1:]]"}
meaning:
  digits: unpack_codes(move(x, along, -1), base, group, bits(T), length)
  y: move(move(digits, -1, 0)[:length], 0, along)
corners:
  index-out-of-range:
    when: anywhere(digits >= base)
    may_refuse: true
    readings:
      undefined: {why: Results for invalid inputs are unspecified., undefined: true}
families:
  layouts: &packed
    choices:
      count_form: [constant, fed]
    define:
      length: N
      G: 1 if present(bits) else group_size
      groups: -(-N // G)
      W: -(-groups * group_width(R, G) // bits(T))
      spare: W * bits(T) - groups * group_width(R, G)
      places: range(groups * G)
    require: [count_form == fed or runs == 1]
    inputs:
      # The unused digits of the last group are not 0, and the unused bits of the last word are all set.
      x:
        shape: [ahead, W, behind]
        along: count(ahead)
        pattern: varied
        fill: >
          pack_codes(where(row % 3 == 2, R - 1, (take(value, places % W, 1) + places * places + row + 1) % R), R, G, bits(T))
          + where(place == W - 1, 2**bits(T) - 2**(bits(T) - spare), 0)
      length: {form: count_form}
  large: *packed
examples:
  - {given: {x: [136, 198, 250], length: 8, bits: 3}, expect: {y: [0, 1, 2, 3, 4, 5, 6, 7]}}
  - {given: {x: [255], length: 2, bits: 3}, expect: {y: [7, 7]}}
  - {given: {x: [102, 7], length: 7, radix: 3, group_size: 5}, expect: {y: [0, 1, 2, 0, 1, 1, 2]}}
  - {types: {T: uint32}, given: {x: [[3137, 31]], length: 2, bits: 5, axis: 0}, expect: {y: [[1, 31], [2, 0]]}}
