# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
rules: 2
seed: 0
backends:
  jax-cpu:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 328
      pins: ce0795253f2c
    Clip/subnormals-flushed:
      summary: Clip flushes subnormal numbers to zero.
      outcome: wrong-value
      cases: 804
      pins: 3cd3b3603888
      reason:
      upstream:
      expires:
    Clip/unjudged:
      outcome: unjudged
      cases: 46
      pins: 743fb0343518
    Print/allowed-refusals:
      outcome: unsupported
      cases: 59
      pins: 0173dc14aee1
    Print/unexplained-wrong-effect-1aa344:
      summary: Print has a wrong effect (run 1 of 5 printed 0 records, not 1). The cause is unexplained.
      outcome: wrong-effect
      cases: 2
      pins: 81d7f30a8a60
      reason:
      upstream:
      expires:
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 96
      pins: afcfc7a76b32
    ThresholdedRelu/subnormals-flushed:
      summary: ThresholdedRelu flushes subnormal numbers to zero.
      outcome: wrong-value
      cases: 81
      pins: 1d0b79861f29
      reason:
      upstream:
      expires:
