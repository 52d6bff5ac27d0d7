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
      cases: 260
      pins: ad1ff1a683dc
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
    Clip/unexplained-crash-b1b049:
      summary: Clip kills the process (SIGSEGV). The cause is unexplained.
      outcome: crash
      cases: 249
      pins: e2f1ddcd6fb9
      reason:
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
      cases: 22
      pins: cc79bd5565d0
      reason:
      upstream:
      expires:
    Clip/unjudged:
      outcome: unjudged
      cases: 12
      pins: c5c08503ab18
    Clip/unsupported:
      outcome: unsupported
      cases: 2625
      pins: 7377f8d49e55
    Print/allowed-refusals:
      outcome: unsupported
      cases: 137
      pins: 821ac86cf373
    Print/unsupported:
      outcome: unsupported
      cases: 354
      pins: 23a9cb8a150b
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 322
      pins: f481691f7713
    ThresholdedRelu/unsupported:
      outcome: unsupported
      cases: 353
      pins: 499cf2252a5d
