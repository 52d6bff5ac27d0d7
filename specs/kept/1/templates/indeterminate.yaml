# The formula meets 0 * inf or inf / inf. The meaning defines `limit`.
corners:
  infinite-input:
    when: isinf(x) and isnan(y)
    readings:
      formula: {why: "In IEEE 754 arithmetic, the formula gives NaN."}
      limit: {why: The function has a limit there., set: {y: limit}}
