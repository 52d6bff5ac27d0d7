# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
seed: 0
backends:
  torch-cpu:
    Clip/unsupported:
      outcome: unsupported
      cases: 1
    ThresholdedRelu/unexplained-wrong-value:
      summary: ThresholdedRelu fails with wrong-value, for an unexplained reason.
      outcome: wrong-value
      cases: 1
      reason: Our inputs are never NaN.
      upstream:
      expires: 2099-01-01
