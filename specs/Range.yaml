# yaml-language-server: $schema=spec.schema.json
format: 2
op: Range
rule: start + i * delta for each i below max(ceil((limit - start) / delta), 0).
source: https://onnx.ai/onnx/operators/onnx__Range.html
signatures:
  11: {T: [float32, float64, int16, int32, int64]}
  27: {T: [floats, int16, int32, int64]}
inputs:
  start: {type: T, shape: []}
  limit: {type: T, shape: []}
  delta: {type: T, shape: []}
attributes:
  stash_type: {type: int, default: 1, since: 27}
outputs: {y: T}
requires:
  the operands are finite, and delta is not 0: isfinite(start) and isfinite(limit) and isfinite(delta) and delta != 0
  # The function body is defined for no other.
  stash_type is float32 or float64: not stashed or stash_type == 1 or stash_type == 11
shapes: {y: "[entries]"}
meaning:
  # ONNX's own body of AffineGrid gives a list of one in place of a scalar, and so do exporters.
  span: reshape(limit - start, [])
  step: reshape(delta, [])
  entries: maximum(cast(ceil(span / step), int64) if isfloat(T) else -(-span // step), 0)
  i: range(entries)
  ideal: start + i * delta
  y: ideal

  # docs/ops/layout.md derives the bounds.
  stashed: isfloat(T) and bits(T) == 16
  working: (float64 if stash_type == 11 else float32) if stashed else T
  u: epsilon(working) / 2
  # float32 stands in for float64 here, whose roundings the oracle cannot see.
  rounds: cast(ideal, float32) != ideal or cast(i * delta, float32) != i * delta or cast(start, float32) != start
  # Rounding i, the product and the sum. In float64 the oracle does the same.
  product_error: u * (2 * abs(i * delta) + abs(ideal)) * (2 if T == float64 else 1)
  rounded_before: cumulative(where(rounds, 1, 0)) > 0
  sum_error: u * cumulative(abs(ideal)) * (1 + 2 * i * u) + product_error

  rounded_span: cast(span, working) if isfloat(T) else span
  in_float32: ceil(cast(cast(rounded_span, float32) / cast(step, float32), float32))
  in_float64: ceil(cast(rounded_span, float64) / cast(step, float64))
  other_counts: maximum(where(isfinite([in_float32, in_float64]), [in_float32, in_float64], entries), 0)
  returned_ideal: start + position(y) * delta
  returned_error: (position(y) + 3) * 2 * u * (abs(start) + abs(position(y) * delta)) + ulp(returned_ideal, T) / 2
corners:
  rounded-steps:
    when: isfloat(T) and rounded_before
    consistent: true
    readings:
      multiplied: {why: The prose gives each element as start + i * delta.}
      accumulated:
        why: The function body adds delta to the element before, so roundings add up.
        between: {y: [ideal - sum_error, ideal + sum_error]}
  rounded-count:
    when: anywhere(other_counts != entries)
    readings:
      exact: {why: The prose's formula in exact arithmetic.}
      rounded:
        why: The prose names no precision for the count, and the function body divides in float32.
        any_size: [y]
        holds:
          the count is one that the formula gives in float32 or float64: anywhere(other_counts == count(y))
          each element is start + i * delta: abs(y - returned_ideal) <= (returned_error if isfloat(T) else 0)
accuracy:
  unit: product_error + (ulp(ideal, T) / 2 if stashed else 0)
  ulps: where(rounds, 1, 0)
  source: the roundings of start + i * delta
wrong_body:
  Range/*/int*/wide/*/span-past-highest: The body subtracts in the dtype, which overflows, and then gives no elements.
no_effect:
  stash_type: It only chooses between two precisions, both far beyond that of the 16-bit result.
examples:
  - {types: {T: int32}, given: {start: 10, limit: 4, delta: -2}, expect: {y: [10, 8, 6]}, reject: {y: [8, 6, 4]}}
  - {given: {start: 1, limit: 2, delta: 0.375}, expect: {y: [1, 1.375, 1.75]}, reject: {y: ["above(1, T)", 1.4, 2]}}
  - {given: {start: 1, limit: [4], delta: [2]}, expect: {y: [1, 3]}}
  - {given: {start: 3, limit: 1, delta: 1}, expect: {y: []}}
  - {types: {T: float16}, given: {start: 2048, limit: 2052, delta: 1}, expect: {y: [2048, 2048, 2050, 2052]}}
families:
  whole-numbers:
    why: The limit is left out, the count is rounded up in both directions, and a step away from the limit gives nothing.
    main_dtypes: [float32, int64]
    choices:
      ends:
        counting: {start: 0, limit: 7, delta: 1}
        limit-met: {start: 3, limit: 12, delta: 3}
        limit-passed: {start: 3, limit: 13, delta: 3}
        down-limit-met: {start: 10, limit: 4, delta: -2}
        down-limit-passed: {start: 10, limit: 3, delta: -3}
        through-zero: {start: -7, limit: 8, delta: 4}
        below-zero: {start: -2, limit: -13, delta: -5}
        one-entry: {start: 5, limit: 6, delta: 9}
        equal-ends: {start: 5, limit: 5, delta: 1}
        away-upwards: {start: 9, limit: 2, delta: 2}
        away-downwards: {start: 2, limit: 9, delta: -2}
        just-behind: {start: 5, limit: 4, delta: 3}
      ends_form: [constant, fed]
      delta_form: [constant, fed]
    inputs: &each-form
      start: {form: ends_form}
      limit: {form: ends_form}
      delta: {form: delta_form}
  fractions:
    why: Steps below 1 are lost in an integer, and one that is not a power of two is rounded at each element.
    choices:
      T: [floats]
      stash_type: [null, 1, 11]
      ends:
        eighths: {start: -1, limit: 1, delta: 0.125}
        fractional-start: {start: 0.5, limit: 4, delta: 1}
        fractional-limit: {start: 0, limit: 4.25, delta: 1}
        tenths: {start: 0, limit: 2.05, delta: 0.1}
        thirds-down: {start: 1.7, limit: -3.1, delta: -1 / 3}
        thousands: {start: 0.3, limit: 30.305, delta: 0.01}
      ends_form: [constant, fed]
    inputs: &one-form
      start: {form: ends_form}
      limit: {form: ends_form}
      delta: {form: ends_form}
  many-entries:
    why: In 16 bits a running sum stops growing, and a count may need more than 16 bits itself.
    choices:
      stash_type: [null, 11]
      ends:
        past-2p11: {start: 0, limit: 4096, delta: 1}
        down-from-2p12: {start: 4096, limit: -2048, delta: -3}
        past-2p16: {start: 0, limit: 2**16 + 3, delta: 1}
      ends_form: [constant, fed]
    require: [limit < 2**15 or bits(T) > 16]
    inputs: *one-form
  wide:
    why: Large ends lose their last digits in a narrower type, and their difference may not fit the dtype.
    choices:
      T: [float64, int16, int32, int64]
      ends:
        past-2p24: {start: 2**24 + 1, limit: 2**24 + 8, delta: 2}
        past-2p32: {start: 2**32 - 3, limit: 2**32 + 4, delta: 1}
        past-2p53: {start: 2**53 + 1, limit: 2**53 + 8, delta: 2}
        up-to-highest: {start: highest(T) - 5, limit: highest(T), delta: 2}
        down-to-lowest: {start: lowest(T) + 5, limit: lowest(T), delta: -2}
        large-steps: {start: 1, limit: highest(T), delta: highest(T) // 7 * 2}
        span-past-highest: {start: lowest(T) // 4 * 3, limit: highest(T) // 4 * 3, delta: highest(T) // 5 * 2}
      ends_form: [constant, fed]
    require: ["maximum(abs(start), abs(limit)) < 2**53 if isfloat(T) else limit <= highest(T)"]
    inputs: *one-form
  limit-within-rounding:
    why: Where the limit is within a rounding of an element, the count depends on the precision, but no other passes.
    choices:
      T: [float32, float64, int64]
      ends:
        three-tenths: {start: 0, limit: 0.3, delta: 0.1}
        ten-tenths: {start: 0, limit: 1, delta: 0.1}
        from-one: {start: 1, limit: 1.3, delta: 0.1}
        just-past: {start: 0, limit: 2**40 + 1, delta: 2**38}
    require: [isfloat(T) or delta > 1]
    inputs: &fed
      start: {form: fed}
      limit: {form: fed}
      delta: {form: fed}
  changing:
    why: A compiled program must not remember the count or the elements of an earlier run.
    choices:
      T: [float32, int32, int64]
      ends:
        growing: {start: 0, limit: 1 + 9 * run, delta: 1}
        sliding: {start: 5 * run, limit: 5 * run + 4, delta: 1}
        turning: {start: 0, limit: 6 - 6 * run, delta: 2 - 3 * run}
    define: {runs: 3}
    inputs: *fed
