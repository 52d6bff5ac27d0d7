# `extremum` of three or more inputs that are taken two at a time. A kernel for two may put its operands in either order,
# by how they broadcast, so the first pair can treat NaN otherwise than the rest.
corners:
  nan-input:
    readings:
      later-then-earlier-wins:
        why: The first pair gives its later operand when either is NaN, and each further pair its earlier one.
        set: {terms: "where(isnan(x) and position(x) != minimum(1, count(x) - 1), neutral, x)"}
      earlier-then-later-wins:
        why: The first pair gives its earlier operand when either is NaN, and each further pair its later one.
        set:
          terms: >-
            where(isnan(x) and position(x) == 1 or position(x) <= last_loser and position(x) < count(x) - 1 and count(x) > 2,
            neutral, x)
meaning:
  last_loser: largest(where(isnan(x) and position(x) != 1, maximum(position(x), 1), -1))
