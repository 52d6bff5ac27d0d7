# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
rules: 2
seed: 0
backends:
  mnn-cpu:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 773
      pins: 7ff0bd0f51de
    Clip/computed-in-float32-integers:
      summary: Clip takes integers through float32, which drops their low bits.
      outcome: wrong-value
      cases: 271
      pins: 4072c764b869
      reason:
      upstream:
      expires:
    Clip/dtype-narrowed:
      summary: Clip narrows its result to int32.
      outcome: wrong-dtype
      cases: 16
      pins: 8d89a0224993
      reason:
      upstream:
      expires:
    Clip/nan-replaced-by-bound:
      summary: Clip replaces NaN by a bound.
      outcome: wrong-value
      cases: 135
      pins: c6c1a87b6453
      reason:
      upstream:
      expires:
    Clip/only-in-some-dtypes-error-2bd8f1:
      summary: 'Clip raises an error, "RuntimeError: the module gave no output: Compute Shape Error for BinaryOp3 code=3 in onForward, 666", only in some dtypes.'
      outcome: error
      cases: 78
      pins: cea1711e2b88
      reason:
      upstream:
      expires:
    Clip/only-in-some-dtypes-error-e06f8d:
      summary: 'Clip raises an error, "RuntimeError: the module gave no output: Compute Shape Error for y code=3 in onForward, 666", only in some dtypes.'
      outcome: error
      cases: 78
      pins: b3bfcc927e70
      reason:
      upstream:
      expires:
    Clip/parameters-swapped:
      summary: Clip gives wrong values, only beside Clip, which fails even alone.
      outcome: wrong-value
      cases: 3
      pins: aa0f7f37caf6
      reason:
      upstream:
      expires:
    Clip/unexplained-crash-b1b049:
      summary: Clip kills the process (SIGSEGV). The cause is unexplained.
      outcome: crash
      cases: 253
      pins: 3569263b5b9a
      nondeterministic: ['Clip/*/*int8/no-bounds/plain/len259']
      reason: With no bounds, 8-bit Clip crashes in some runs and passes in others.
      upstream:
      expires:
    Clip/unexplained-wrong-value:
      summary: Clip gives wrong values. The cause is unexplained.
      outcome: wrong-value
      cases: 13
      pins: 469796c0749c
      reason:
      upstream:
      expires:
    Clip/unexplained-wrong-value-integers:
      summary: Clip gives wrong values. The cause is unexplained.
      outcome: wrong-value
      cases: 6
      pins: 39affd639e24
      reason:
      upstream:
      expires:
    Clip/unjudged:
      outcome: unjudged
      cases: 12
      pins: c5c08503ab18
    Clip/unsupported:
      outcome: unsupported
      cases: 2619
      pins: 32fed57892ac
    Print/allowed-refusals:
      outcome: unsupported
      cases: 137
      pins: 821ac86cf373
    Print/dtype-narrowed:
      summary: Print narrows its result to int32.
      outcome: wrong-dtype
      cases: 4
      pins: d149bf1919b1
      reason:
      upstream:
      expires:
    Print/dtype-promoted:
      summary: Print promotes its result to int32.
      outcome: wrong-dtype
      cases: 45
      pins: 765433ea9925
      reason:
      upstream:
      expires:
    Print/unsupported:
      outcome: unsupported
      cases: 352
      pins: f2d3f67e62b2
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 322
      pins: f481691f7713
    ThresholdedRelu/unsupported:
      outcome: unsupported
      cases: 353
      pins: 499cf2252a5d
