# `pooled` is the greatest of the `members` that are `inside`, along their last axis.
meaning:
  neutral: -inf if isfloat(T) else lowest(T)
  pooled: reshape(largest(members), result_shape)
  is_number: inside and not isnan(members)
  greatest_number: reshape(largest(where(is_number, members, -inf)), result_shape)
  least_number: reshape(least(where(is_number, members, inf)), result_shape)
corners:
  nan-input:
    when: anywhere(isnan(x)) and reshape(any(isnan(members)), result_shape)
    readings:
      propagated: {why: "Nothing is said of NaN, and the evaluator propagates it."}
      ignored:
        why: Nothing is said of NaN, and C's fmax skips it.
        set: {pooled: greatest_number}
      restarted:
        why: The maximum instruction of x86 forgets what came before a NaN, and a window's order is not given.
        set: {pooled: "maximum(greatest_number, lowest(T))"}
        between: {y: ["minimum(least_number, greatest_number)", greatest_number]}
