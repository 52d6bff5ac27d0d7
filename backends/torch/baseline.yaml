# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
rules: 2
seed: 0
backends:
  torch-cpu:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 435
      pins: 807e52edc672
    Clip/unsupported:
      outcome: unsupported
      cases: 498
      pins: a6f9c8754cb4
    Print/allowed-refusals:
      outcome: unsupported
      cases: 59
      pins: 0173dc14aee1
    ThresholdedRelu/nan-passed-on:
      summary: ThresholdedRelu passes NaN on where a number is required.
      outcome: wrong-value
      cases: 591
      pins: 7dcc18368a37
      reason:
      upstream:
      expires:
    ThresholdedRelu/parameter-rounded:
      summary: ThresholdedRelu rounds a parameter to an integer.
      outcome: wrong-value
      cases: 8
      pins: 131e56b0be39
      reason:
      upstream:
      expires:
    ThresholdedRelu/unexplained-error-99aa63:
      summary: 'ThresholdedRelu raises an error, "RuntimeError: value cannot be converted to type int8_t without overflow". The cause is unexplained.'
      outcome: error
      cases: 12
      pins: 10ed11609ea5
      reason:
      upstream:
      expires:
    ThresholdedRelu/unsupported:
      outcome: unsupported
      cases: 60
      pins: 1c9ea0018235
    Clip/unjudged:
      outcome: unjudged
      cases: 40
      pins: 74ce0cb51c8b
