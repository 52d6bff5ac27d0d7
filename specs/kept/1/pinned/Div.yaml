format: 1
cases:
  lowest-by-minus-one:
    seen: ONNX Runtime 1.32 and torch 2.13 die of SIGFPE. Any value, or an error, would do.
    version: 14
    types: {T: int32}
    given: {a: [lowest(T)], b: [-1]}
    expect: {y: [lowest(T)]}
