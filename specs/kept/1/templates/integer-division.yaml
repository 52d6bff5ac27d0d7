# These inputs can kill a process, so they get cases of their own.
corners:
  by-zero:
    when: isinteger(T) and b == 0
    may_refuse: true
    readings:
      undefined: {why: Nothing is said of an integer divided by 0., undefined: true}
avoid: isinteger(T) and (b == 0 or a == lowest(T) and b == -1)
scenarios:
  by-zero:
    why: Any value or an error will do, but the process must live.
    dtypes: [int32]
    shapes: [[3]]
    values: {a: [1, 0, -7], b: [0]}
  lowest-by-minus-one:
    why: The quotient overflows, which the division instruction of x86 answers with SIGFPE.
    dtypes: [int32, int64]
    shapes: [[3]]
    values: {a: [lowest(T)], b: [-1]}
