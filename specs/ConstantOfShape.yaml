# yaml-language-server: $schema=spec.schema.json
format: 2
op: ConstantOfShape
rule: A tensor of the given sizes, full of the one element of `value`. By default that is 0 in float32.
source: https://onnx.ai/onnx/operators/onnx__ConstantOfShape.html
# float32 comes first, since a model that gives no `value` has the first dtype.
signatures:
  9: {T: [float32, float16, float64, integers, bool]}
  20: {T: [float32, float16, bfloat16, float64, integers, bool, narrow-19]}
  21: {T: [float32, float16, bfloat16, float64, integers, bool, narrow-21]}
  23: {T: [float32, float16, bfloat16, float64, integers, bool, narrow-23]}
  24: {T: [float32, float16, bfloat16, float64, integers, bool, narrow-24]}
  25: {T: [float32, float16, bfloat16, float64, integers, bool, narrow-25]}
inputs:
  sizes: {type: int64, shape: list}
attributes:
  value: {type: tensor, holds: T}
outputs: {y: T}
requires:
  no size is negative: not anywhere(sizes < 0)
  value has one element: absent(value) or prod(shape(value))[0] == 1
  without value, the output is float32: present(value) or T == float32
shapes: {y: sizes}
meaning:
  y: broadcast(reshape(value, []) if present(value) else 0.0, sizes)
examples:
  - {given: {sizes: [2, 1], value: [1.5]}, expect: {y: [[1.5], [1.5]]}, reject: {y: [[0], [0]]}}
  - {given: {sizes: []}, expect: {y: 0}}
families:
  every-dtype:
    why: The value decides the dtype, in every version.
    choices:
      sizes_form: [constant, fed]
    define: {sizes: [3, 5], value: "[1 if T == bool else highest(T) if isnarrow(T) else 93]"}
    inputs:
      sizes: {form: sizes_form}
  values:
    why: The value must keep every bit, which it does not if it passes through a float or fills memory byte by byte.
    opsets: [9, newest]
    choices:
      T: [numbers, bool]
      element:
        zero: 0
        highest: 1 if T == bool else highest(T)
        lowest: 0 if T == bool else lowest(T)
        odd-past-half: highest(T) // 2 + 2 if isinteger(T) else 1
        tenth: 0.1
        subnormal: smallest(T) if isfloat(T) else 0.5
        minus-infinity: -inf
        not-a-number: nan
      sizes_form: [constant, fed]
    define: {sizes: [2, 19], value: [element]}
    require: [isfloat(T) or isfinite(element) and element == floor(element)]
    inputs:
      sizes: {form: sizes_form}
  sizes:
    why: An empty list gives a scalar, a 0 gives an empty tensor, and a large one is filled in vectors and among threads.
    opsets: [9, newest]
    main_dtypes: [float32]
    choices:
      T: [float32, float16, int64, bool]
      value: {default: null, one: [1]}
      sizes:
        scalar: []
        single: [1]
        vector: [67]
        matrix: [3, 4]
        rank8: [2, 1, 3, 1, 2, 1, 2, 3]
        empty: [0]
        empty-middle: [2, 0, 3]
        large: [257, 259]
      sizes_form: [constant, fed, node]
    require: [present(value) or T == float32]
    inputs:
      sizes: {form: sizes_form}
  as-an-operand:
    why: Optimisers take a tensor of zeros or of ones for one that changes nothing, though it broadcasts the other operand.
    opsets: [13, newest]
    choices:
      T: [float32, int64]
      value: {default: null, zeros: [0], ones: [1], twos: [2]}
      next: [Add, Mul]
      sizes_form: [constant, fed]
    define: {sizes: [3, 5]}
    require: [present(value) or T == float32]
    after: [{op: next, inputs: {b: {shape: [5], pattern: whole}}}]
    inputs:
      sizes: {form: sizes_form}
  changing:
    why: Each run must fill its own output, of the sizes that it is fed.
    opsets: [9, newest]
    choices:
      T: [float32, int64]
      value: {default: null, seven: [7]}
      sizes: {growing: [1 + 8 * run, 3], shrinking: [4 - 2 * run, 5], trading-places: [2**run, 2**(2 - run)]}
    define: {runs: 3}
    require: [present(value) or T == float32]
    inputs:
      sizes: {form: fed}
