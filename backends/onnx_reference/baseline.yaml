# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
seed: 0
backends:
  onnx-reference:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 456
    Print/allowed-refusals:
      outcome: unsupported
      cases: 137
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 256
