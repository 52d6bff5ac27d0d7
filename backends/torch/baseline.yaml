# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
seed: 0
backends:
  torch-cpu:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 2413
    Clip/unsupported:
      outcome: unsupported
      cases: 498
    Print/allowed-refusals:
      outcome: unsupported
      cases: 59
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 242
    ThresholdedRelu/nan-passed-on:
      summary: ThresholdedRelu passes NaN on where a number is required.
      outcome: wrong-value
      cases: 385
      reason:
      upstream:
      expires:
    ThresholdedRelu/parameter-rounded:
      summary: ThresholdedRelu rounds a parameter to an integer.
      outcome: wrong-value
      cases: 8
      reason:
      upstream:
      expires:
    ThresholdedRelu/unexplained-error-99aa63:
      summary: 'ThresholdedRelu raises an error, "RuntimeError: value cannot be converted to type int8_t without overflow". The cause is unexplained.'
      outcome: error
      cases: 12
      reason:
      upstream:
      expires:
    ThresholdedRelu/unsupported:
      outcome: unsupported
      cases: 60
