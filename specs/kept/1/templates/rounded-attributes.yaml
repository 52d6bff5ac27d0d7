# The meaning writes cast(alpha, P) for a float attribute.
meaning: {P: float32}
corners:
  inexact-attribute:
    when: bits(T) == 16 or isinteger(T)
    readings:
      prose: {why: The prose uses the attributes as they are given.}
      function-body: {why: The function body first casts the attributes to the input's type., set: {P: T}}
