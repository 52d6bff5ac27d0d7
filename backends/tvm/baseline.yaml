# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
rules: 2
seed: 0
backends:
  tvm-cpu:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 31
      pins: 236c4ee5603c
    Clip/dtype-promoted:
      summary: Clip promotes its result to float32.
      outcome: wrong-dtype
      cases: 10
      pins: b713bb7289d8
      reason:
      upstream:
      expires:
    Clip/nan-dropped:
      summary: Clip gives a number where NaN is required.
      outcome: wrong-value
      cases: 1
      pins: f12550d4fe00
      reason:
      upstream:
      expires:
    Clip/nan-replaced-by-bound:
      summary: Clip replaces NaN by a bound.
      outcome: wrong-value
      cases: 33
      pins: dbd372c3e0b6
      reason:
      upstream:
      expires:
    Clip/unjudged:
      outcome: unjudged
      cases: 2
      pins: 19f3bb79450a
    Clip/unsupported:
      outcome: unsupported
      cases: 5
      pins: b78c3aaa6cb5
    Clip/wrong-default:
      summary: Clip has a wrong default for max and min.
      outcome: wrong-value
      cases: 2
      pins: 35322fb530d9
      reason:
      upstream:
      expires:
    Print/allowed-refusals:
      outcome: unsupported
      cases: 8
      pins: 16e39d81236c
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 17
      pins: e0b9ae4e4e56
    ThresholdedRelu/infinity-made-nan:
      summary: ThresholdedRelu turns an infinity into NaN, and passes NaN on where a number is required.
      outcome: wrong-value
      cases: 5
      pins: 154ce9d9eff5
      reason:
      upstream:
      expires:
    ThresholdedRelu/unexplained-error-0f9b3d:
      summary: ThresholdedRelu raises an error, "Binary operators must have the same datatype for both operands. However, R.multiply(lv1, x) uses datatype T.float32 on the LHS (Type of R.Tensor((259,), dtyp...". The cause is unexplained.
      outcome: error
      cases: 25
      pins: e3cfd93d3922
      reason:
      upstream:
      expires:
