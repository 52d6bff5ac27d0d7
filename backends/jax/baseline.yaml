# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
seed: 0
backends:
  jax-cpu:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 2713
    Clip/subnormals-flushed:
      summary: Clip flushes subnormal numbers to zero.
      outcome: wrong-value
      cases: 338
      reason:
      upstream:
      expires:
    Print/allowed-refusals:
      outcome: unsupported
      cases: 59
    Print/unexplained-wrong-effect-1aa344:
      summary: Print has a wrong effect (run 1 of 5 printed 0 records, not 1). The cause is unexplained.
      outcome: wrong-effect
      cases: 2
      reason:
      upstream:
      expires:
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 338
    ThresholdedRelu/subnormals-flushed:
      summary: ThresholdedRelu flushes subnormal numbers to zero.
      outcome: wrong-value
      cases: 52
      reason:
      upstream:
      expires:
