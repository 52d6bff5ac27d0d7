# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
rules: 2
seed: 0
backends:
  paddle-cpu:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 395
      pins: 57f0d8bf89e2
    Clip/dtype-promoted:
      summary: Clip promotes its result to float32, only with the option pir on.
      outcome: wrong-dtype
      cases: 1
      pins: 6e767c5235f5
      reason:
      upstream:
      expires:
    Clip/infinity-passed-on:
      summary: Clip passes an infinity on where a finite number is required.
      outcome: wrong-value
      cases: 1
      pins: 172870d3f425
      reason:
      upstream:
      expires:
    Clip/nan-replaced-by-bound:
      summary: Clip replaces NaN by a bound.
      outcome: wrong-value
      cases: 154
      pins: 04cf83c7f10e
      reason:
      upstream:
      expires:
    Clip/only-in-some-dtypes-error-80620d:
      summary: 'Clip raises an error, "ValueError: (InvalidArgument) max should be greater than or equal to min. But received min = 2.000000, max = -2147483648.000000", only in some dtypes.'
      outcome: error
      cases: 8
      pins: c08daa0183a4
      reason:
      upstream:
      expires:
    Clip/parameter-rounded:
      summary: Clip rounds a parameter to float32, only with constant parameters.
      outcome: wrong-value
      cases: 33
      pins: 0462c14c924c
      reason:
      upstream:
      expires:
    Clip/unexplained-error-3d9629:
      summary: Clip raises an error, "The type of data we are trying to retrieve (bfloat16) does not match the type of data (float32) currently contained in the container". The cause is unexplained.
      outcome: error
      cases: 10
      pins: 23eaa17e73e3
      reason:
      upstream:
      expires:
    Clip/unexplained-error-44baa9:
      summary: 'Clip raises an error, "ValueError: InvalidArgumentError: max should be greater than or equal to min. But received min = 5.000000, max = 1.000000". The cause is unexplained.'
      outcome: error
      cases: 17
      pins: 64570cd11af8
      reason:
      upstream:
      expires:
    Clip/unexplained-error-9a662a:
      summary: 'Clip raises an error, "RuntimeError: std::exception". The cause is unexplained.'
      outcome: error
      cases: 12
      pins: 8ec6ffc19222
      reason:
      upstream:
      expires:
    Clip/unsupported:
      outcome: unsupported
      cases: 2304
      pins: 860c51e49e33
    Clip/wrong-default:
      summary: Clip has a wrong default for max and min.
      outcome: wrong-value
      cases: 185
      pins: 1a4d48c69df2
      reason:
      upstream:
      expires:
    Print/computed-in-float32:
      summary: Print prints in float32, which cannot hold every value of its dtype.
      outcome: wrong-effect
      cases: 10
      pins: a0c3bb28f108
      reason:
      upstream:
      expires:
    Print/parameter-ignored:
      summary: Print ignores first_n and print_phase.
      outcome: wrong-effect
      cases: 8
      pins: 41d9c13af0fd
      reason:
      upstream:
      expires:
    Print/unexplained-wrong-effect-1aa344:
      summary: Print has a wrong effect (run 2 of 5 printed 2 records, not 1). The cause is unexplained.
      outcome: wrong-effect
      cases: 5
      pins: 8b57360edb55
      reason:
      upstream:
      expires:
    Print/unsupported:
      outcome: unsupported
      cases: 292
      pins: e07125a38ca3
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 52
      pins: 7c5655ae3999
    ThresholdedRelu/infinity-made-nan:
      summary: ThresholdedRelu turns an infinity into NaN.
      outcome: wrong-value
      cases: 309
      pins: 407bf061ed55
      reason:
      upstream:
      expires:
    ThresholdedRelu/nan-passed-on:
      summary: ThresholdedRelu passes NaN on where a number is required.
      outcome: wrong-value
      cases: 5
      pins: c44a1e38ffd8
      reason:
      upstream:
      expires:
    ThresholdedRelu/unsupported:
      outcome: unsupported
      cases: 422
      pins: 56859e45bef6
