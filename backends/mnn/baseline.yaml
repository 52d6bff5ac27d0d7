# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
rules: 2
seed: 0
backends:
  mnn-cpu:
    Clip/allowed-refusals:
      outcome: unsupported
      cases: 783
      pins: 6c9741a5ad5e
    Clip/computed-in-float32:
      summary: Clip computes in float32, which cannot hold every value of its dtype.
      outcome: wrong-value
      cases: 80
      pins: 03e01f6b6584
      reason:
      upstream:
      expires:
    Clip/infinity-saturated:
      summary: Clip gives the largest finite number in place of an infinity, and gives a number where NaN is required.
      outcome: wrong-value
      cases: 1
      pins: d04f75cb9f8e
      reason:
      upstream:
      expires:
    Clip/nan-replaced-by-bound:
      summary: Clip replaces NaN by a bound.
      outcome: wrong-value
      cases: 132
      pins: b0ef038fa7be
      reason:
      upstream:
      expires:
    Clip/parameter-ignored:
      summary: Clip ignores max and min.
      outcome: wrong-value
      cases: 4
      pins: 61222125c1ce
      reason:
      upstream:
      expires:
    Clip/parameters-swapped:
      summary: Clip takes each of its two parameters for the other.
      outcome: wrong-value
      cases: 3
      pins: aa0f7f37caf6
      reason:
      upstream:
      expires:
    Clip/unexplained-crash-b1b049:
      summary: Clip kills the process (the worker died of SIGSEGV). Its diagnosis failed, through a fault in opconform.
      outcome: crash
      cases: 115
      pins: fe10ff1d38a1
      reason:
      upstream:
      expires:
    Clip/unexplained-error-2bd8f1:
      summary: 'Clip raises an error, "RuntimeError: the module gave no output: Compute Shape Error for BinaryOp3". Its diagnosis failed, through a fault in opconform.'
      outcome: error
      cases: 78
      pins: a31ba5161ac3
      reason:
      upstream:
      expires:
    Clip/unexplained-error-e06f8d:
      summary: 'Clip raises an error, "RuntimeError: the module gave no output: Compute Shape Error for y". Its diagnosis failed, through a fault in opconform.'
      outcome: error
      cases: 78
      pins: 8d305341a6b9
      reason:
      upstream:
      expires:
    Clip/unexplained-wrong-value:
      summary: Clip gives wrong values. Its diagnosis failed, through a fault in opconform.
      outcome: wrong-value
      cases: 206
      pins: 05d1d2ca58f1
      reason:
      upstream:
      expires:
    Clip/unjudged:
      outcome: unjudged
      cases: 12
      pins: c5c08503ab18
    Clip/unsupported:
      outcome: unsupported
      cases: 2773
      pins: 1dd7b8f7451b
    Print/allowed-refusals:
      outcome: unsupported
      cases: 137
      pins: 821ac86cf373
    Print/unsupported:
      outcome: unsupported
      cases: 446
      pins: c1a415a1fa52
    ThresholdedRelu/allowed-refusals:
      outcome: unsupported
      cases: 322
      pins: f481691f7713
    ThresholdedRelu/unsupported:
      outcome: unsupported
      cases: 353
      pins: 499cf2252a5d
