# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
seed: 0
backends:
  onnxruntime-cpu:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 564
    Clip/only-with-optimizer-error-b9c7ed:
      summary: Clip raises an error, "min_ <= max_ was false", only with the optimiser on and in the chain Relu-Clip.
      outcome: error
      cases: 2
      reason:
      upstream:
      expires:
    Clip/only-with-optimizer-error-c3586e:
      summary: Clip raises an error, "Unexpected data type for Clip 'min' input of 11", only with the optimiser on, with constant parameters and in the chain Relu-Clip.
      outcome: error
      cases: 17
      reason:
      upstream:
      expires:
    Clip/unsupported:
      outcome: unsupported
      cases: 934
    Print/allowed-refusals:
      outcome: unsupported
      cases: 137
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 274
    ThresholdedRelu/unsupported:
      outcome: unsupported
      cases: 228
