# The failures and refusals that this gate knows. `opconform run --baseline FILE --update-baseline` rewrites it,
# and keeps comments, `reason`, `upstream`, `expires` (YYYY-MM-DD) and `nondeterministic`.
format: 1
rules: 2
migrating:
  lossy.py: 3
seed: 0
backends:
  lossy.py:
    Reciprocal/unexplained-error-d9f3bc:
      summary: 'Reciprocal raises an error, "RuntimeError: launch failed with status 10001 at 0x7f3a5c001200". The cause is unexplained.'
      outcome: error
      cases: 23
      pins: 801fe249d2cc
      reason: The kernel is being rewritten.
      upstream:
      expires:
    ReduceSum/unexplained-wrong-value:
      summary: ReduceSum gives wrong values. The cause is unexplained.
      outcome: wrong-value
      cases: 46
      pins: 45669d9c5941
      reason:
      upstream:
      expires:
    Sqrt/unexplained-wrong-value:
      summary: Sqrt gives wrong values. The cause is unexplained.
      outcome: wrong-value
      cases: 23
      pins: 0dcfd02ecb01
      reason:
      upstream:
      expires:
    Reciprocal/unexplained-error-9b8db4:
      summary: 'Reciprocal raises an error, "RuntimeError: no device with status 10001 at 0x7f3a5c001200". The cause is unexplained.'
      outcome: error
      cases: 1
      pins: 55c21e1f7e35
      reason:
      upstream:
      expires:
