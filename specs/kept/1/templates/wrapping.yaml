# Integer results that the dtype cannot hold.
corners:
  integer-overflow:
    when: isinteger(T) and not lowest(T) <= y <= highest(T)
    readings:
      wraps: {why: "Nothing is said of overflow, and two's complement arithmetic wraps."}
      saturates:
        why: Nothing is said of overflow, and fixed-point hardware saturates.
        set: {y: "minimum(maximum(y, lowest(T)), highest(T))"}
