extends: [reduce, extremum]
meaning: {of_nothing: neutral if isfloat(T) else extreme}
corners:
  nan-input:
    readings:
      ignored-even-alone:
        why: A reduction that skips NaN is left with the value from which it starts.
        set: {terms: "where(isnan(x), neutral, x)"}
