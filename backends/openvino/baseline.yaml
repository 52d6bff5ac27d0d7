# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
seed: 0
backends:
  openvino-cpu:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 488
    Clip/computed-in-float32:
      summary: Clip computes in float32, which cannot hold every value of its dtype.
      outcome: wrong-value
      cases: 500
      reason:
      upstream:
      expires:
    Clip/computed-in-int32:
      summary: Clip computes in int32, which cannot hold every value of its dtype.
      outcome: wrong-value
      cases: 444
      reason:
      upstream:
      expires:
    Clip/nan-replaced-by-bound:
      summary: Clip replaces NaN by a bound.
      outcome: wrong-value
      cases: 174
      reason:
      upstream:
      expires:
    Clip/subnormals-flushed:
      summary: Clip flushes subnormal numbers to zero.
      outcome: wrong-value
      cases: 108
      reason:
      upstream:
      expires:
    Clip/unexplained-wrong-value:
      summary: Clip gives wrong values. The cause is unexplained.
      outcome: wrong-value
      cases: 155
      reason:
      upstream:
      expires:
    Clip/unsigned-as-signed:
      summary: Clip takes unsigned integers for signed ones.
      outcome: wrong-value
      cases: 173
      reason:
      upstream:
      expires:
    Clip/wrong-default:
      summary: Clip has a wrong default for max and min.
      outcome: wrong-value
      cases: 31
      reason:
      upstream:
      expires:
    Print/allowed-refusals:
      outcome: unsupported
      cases: 137
    Print/computed-in-int32:
      summary: Print computes in int32, which cannot hold every value of its dtype.
      outcome: wrong-value
      cases: 42
      reason:
      upstream:
      expires:
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 256
    ThresholdedRelu/computed-in-float32:
      summary: ThresholdedRelu computes in float32, which cannot hold every value of its dtype.
      outcome: wrong-value
      cases: 137
      reason:
      upstream:
      expires:
    ThresholdedRelu/infinity-made-nan:
      summary: ThresholdedRelu turns an infinity into NaN.
      outcome: wrong-value
      cases: 312
      reason:
      upstream:
      expires:
    ThresholdedRelu/nan-passed-on:
      summary: ThresholdedRelu passes NaN on where a number is required.
      outcome: wrong-value
      cases: 11
      reason:
      upstream:
      expires:
    ThresholdedRelu/subnormals-flushed:
      summary: ThresholdedRelu flushes subnormal numbers to zero.
      outcome: wrong-value
      cases: 34
      reason:
      upstream:
      expires:
    ThresholdedRelu/unexplained-error-baeda7:
      summary: ThresholdedRelu raises an error, "Model wasn't fully converted. Failed operations detailed log:". The cause is unexplained.
      outcome: error
      cases: 15
      reason:
      upstream:
      expires:
    ThresholdedRelu/unexplained-wrong-value:
      summary: ThresholdedRelu gives wrong values. The cause is unexplained.
      outcome: wrong-value
      cases: 2
      reason:
      upstream:
      expires:
