format: 1
cases:
  relu-then-min-float64:
    seen: ONNX Runtime 1.32 refuses to load it, and runs it with the optimiser off.
    version: 13
    types: {T: float64}
    scenario: after-relu
    given: {x: [-1, 0.25, 2], min: 0.5}
    expect: {y: [0.5, 0.5, 2]}
  relu-then-min-int32:
    seen: ONNX Runtime 1.32 refuses to load it, and runs it with the optimiser off.
    version: 13
    types: {T: int32}
    scenario: after-relu
    given: {x: [-1, 1, 3], min: 2}
    expect: {y: [2, 2, 3]}
  low-half-taken-as-signed:
    seen: ONNX Runtime 1.21 to 1.31 leaves the first two elements unclipped.
    version: 13
    types: {T: int64}
    given: {x: [2**31, 2**31, 2**31], min: -100, max: 100}
    expect: {y: [100, 100, 100]}
  nan-input:
    seen: ONNX Runtime's WebGPU provider, OpenVINO 2026.5 and Paddle-Lite 2.13 give the lower bound.
    version: 13
    types: {T: float32}
    given: {x: [nan, nan, nan, nan, nan], min: -1, max: 1}
    expect: {y: [nan, nan, nan, nan, nan]}
  finer-than-float32:
    seen: OpenVINO 2026.5 gives 1.0, in the right dtype.
    version: 13
    types: {T: float64}
    given: {x: [1 + 2**-40], min: 0, max: 2}
    expect: {y: [1 + 2**-40]}
  highest-through-float32:
    seen: Paddle2ONNX 2.1 casts to float32 and back, which gives -2147483648.
    version: 13
    types: {T: int32}
    given: {x: [2147483647], min: 0, max: 2147483647}
    expect: {y: [2147483647]}
  tensor-bounds-at-opset-9:
    seen: Paddle2ONNX 2.1 writes opset 9 as asked, with uninitialised memory for the bounds.
    version: 13
    types: {T: float32}
    scenario: opset-9
    form: fed
    given: {x: [-5, 0.5, 5], min: -1, max: 1}
    expect: {y: [-1, 0.5, 1]}
