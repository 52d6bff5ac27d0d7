# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
rules: 2
seed: 0
backends:
  iree-cpu:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 6
      pins: 79224f2034d7
    Clip/computed-in-float32:
      summary: Clip compares in float32, which cannot hold every value of its dtype.
      outcome: wrong-value
      cases: 1
      pins: 3a31da49ffec
      reason:
      upstream:
      expires:
    Clip/nan-replaced-by-bound:
      summary: Clip replaces NaN by a bound.
      outcome: wrong-value
      cases: 7
      pins: 17685244f4e4
      reason:
      upstream:
      expires:
    Clip/subnormals-flushed:
      summary: Clip flushes subnormal numbers to zero.
      outcome: wrong-value
      cases: 5
      pins: 504b7ec8de85
      reason:
      upstream:
      expires:
    Clip/unexplained-wrong-value:
      summary: Clip gives wrong values. The cause is unexplained.
      outcome: wrong-value
      cases: 1
      pins: aa6eec6177c5
      reason:
      upstream:
      expires:
    Clip/unsigned-as-signed:
      summary: Clip takes unsigned integers for signed ones.
      outcome: wrong-value
      cases: 13
      pins: 6b9ca1e4d6fa
      reason:
      upstream:
      expires:
    Print/allowed-refusals:
      outcome: unsupported
      cases: 3
      pins: aa507706d474
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 5
      pins: 56eaf0398aa2
    ThresholdedRelu/subnormals-flushed:
      summary: ThresholdedRelu flushes subnormal numbers to zero.
      outcome: wrong-value
      cases: 1
      pins: cd750b744a47
      reason:
      upstream:
      expires:
    Clip/unexplained-error-0bbaaf:
      summary: Clip raises an error, "Please report issues to https://github.com/iree-org/iree/issues and include the crash backtrace". The cause is unexplained.
      outcome: error
      cases: 1
      pins: 410536a8fbee
      reason:
      upstream:
      expires:
