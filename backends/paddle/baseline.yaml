# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
seed: 0
backends:
  paddle-cpu:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 2639
    Clip/dtype-promoted:
      summary: Clip promotes its result to float32, only with the option pir on.
      outcome: wrong-dtype
      cases: 1
      reason:
      upstream:
      expires:
    Clip/nan-replaced-by-bound:
      summary: Clip replaces NaN by a bound.
      outcome: wrong-value
      cases: 45
      reason:
      upstream:
      expires:
    Clip/parameter-rounded:
      summary: Clip rounds a parameter to float32, only with constant parameters.
      outcome: wrong-value
      cases: 13
      reason:
      upstream:
      expires:
    Clip/subnormals-flushed:
      summary: Clip flushes subnormal numbers to zero.
      outcome: wrong-value
      cases: 116
      reason:
      upstream:
      expires:
    Clip/unexplained-error-3d9629:
      summary: Clip raises an error, "The type of data we are trying to retrieve (bfloat16) does not match the type of data (float32) currently contained in the container". The cause is unexplained.
      outcome: error
      cases: 10
      reason:
      upstream:
      expires:
    Clip/unexplained-error-44baa9:
      summary: 'Clip raises an error, "ValueError: InvalidArgumentError: max should be greater than or equal to min. But received min = 5.000000, max = 1.000000". The cause is unexplained.'
      outcome: error
      cases: 15
      reason:
      upstream:
      expires:
    Clip/unexplained-error-80620d:
      summary: 'Clip raises an error, "ValueError: (InvalidArgument) max should be greater than or equal to min. But received min = 2.000000, max = -2147483648.000000". The cause is unexplained.'
      outcome: error
      cases: 8
      reason:
      upstream:
      expires:
    Clip/unexplained-error-9a662a:
      summary: 'Clip raises an error, "RuntimeError: std::exception". The cause is unexplained.'
      outcome: error
      cases: 12
      reason:
      upstream:
      expires:
    Clip/unsupported:
      outcome: unsupported
      cases: 1151
    Clip/wrong-default:
      summary: Clip has a wrong default for max and min.
      outcome: wrong-value
      cases: 88
      reason:
      upstream:
      expires:
    Print/computed-in-float32:
      summary: Print prints in float32, which cannot hold every value of its dtype.
      outcome: wrong-effect
      cases: 10
      reason:
      upstream:
      expires:
    Print/parameter-ignored:
      summary: Print ignores first_n and print_phase.
      outcome: wrong-effect
      cases: 8
      reason:
      upstream:
      expires:
    Print/unexplained-wrong-effect-1aa344:
      summary: Print has a wrong effect (run 2 of 5 printed 2 records, not 1). The cause is unexplained.
      outcome: wrong-effect
      cases: 5
      reason:
      upstream:
      expires:
    Print/unsupported:
      outcome: unsupported
      cases: 292
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 284
    ThresholdedRelu/infinity-made-nan:
      summary: ThresholdedRelu turns an infinity into NaN.
      outcome: wrong-value
      cases: 174
      reason:
      upstream:
      expires:
    ThresholdedRelu/nan-passed-on:
      summary: ThresholdedRelu passes NaN on where a number is required.
      outcome: wrong-value
      cases: 3
      reason:
      upstream:
      expires:
    ThresholdedRelu/unsupported:
      outcome: unsupported
      cases: 351
