# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
seed: 0
backends:
  lossy.py:
    Reciprocal/unexplained-error-d9f3bc:
      summary: 'Reciprocal raises an error, "RuntimeError: launch failed with status 10001 at 0x7f3a5c001200". The cause is unexplained.'
      outcome: error
      cases: 24
      reason:
      upstream:
      expires:
    ReduceSum/unexplained-wrong-value:
      summary: ReduceSum gives wrong values. The cause is unexplained.
      outcome: wrong-value
      cases: 46
      reason:
      upstream:
      expires:
    Sqrt/unexplained-wrong-value:
      summary: Sqrt gives wrong values. The cause is unexplained.
      outcome: wrong-value
      cases: 23
      reason:
      upstream:
      expires:
