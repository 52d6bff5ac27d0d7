format: 1
cases:
  4096-ones:
    seen: The evaluator of onnx 1.24.0 keeps its running total in bfloat16, where it stalls at 256, and gives 0.0625.
    version: 18
    types: {T: bfloat16}
    given: {x: 1}
    shapes: {x: [4096]}
    expect: {y: [1]}
