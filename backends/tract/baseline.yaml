# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
rules: 2
seed: 0
backends:
  tract-cpu:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 487
      pins: c63f715306f4
    Clip/infinity-passed-on:
      summary: Clip passes an infinity on where a finite number is required.
      outcome: wrong-value
      cases: 2
      pins: 3a9ff390cd06
      reason:
      upstream:
      expires:
    Clip/nan-replaced-by-bound:
      summary: Clip replaces NaN by a bound.
      outcome: wrong-value
      cases: 426
      pins: 8c2ea6e318a3
      reason:
      upstream:
      expires:
    Clip/unjudged:
      outcome: unjudged
      cases: 46
      pins: 743fb0343518
    Clip/unsupported:
      outcome: unsupported
      cases: 149
      pins: 7e4e65a7ed46
    Clip/wrong-default:
      summary: Clip has a wrong default for max and min.
      outcome: wrong-value
      cases: 62
      pins: 36a16a06261a
      reason:
      upstream:
      expires:
    Print/allowed-refusals:
      outcome: unsupported
      cases: 137
      pins: 821ac86cf373
    Print/unsupported:
      outcome: unsupported
      cases: 45
      pins: 8883b2bae778
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 266
      pins: 279e71842e1a
    ThresholdedRelu/unsupported:
      outcome: unsupported
      cases: 75
      pins: faf0703e0c6e
