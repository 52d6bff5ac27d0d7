# The greatest or least of `terms`. The meaning defines `neutral`, which loses every comparison.
meaning:
  terms: x
  last_nan: largest(where(isnan(x), position(x), -1))
corners:
  nan-input:
    when: any(isnan(x))
    consistent: true
    readings:
      propagated: {why: "Nothing is said of NaN, and the evaluator propagates it."}
      ignored:
        why: Nothing is said of NaN, and C's fmax and fmin skip it.
        set: {terms: "where(isnan(x) and not all(isnan(x)), neutral, x)"}
      earlier-wins:
        why: Comparing and selecting keeps the earlier operand when either is NaN.
        set: {terms: "where(isnan(x) and position(x) > 0, neutral, x)"}
      later-wins:
        why: The maximum and minimum instructions of x86 give the later operand when either is NaN.
        set: {terms: "where(position(x) <= last_nan and position(x) < count(x) - 1, neutral, x)"}
