format: 1
cases:
  nan-input:
    seen: torch 2.13 gives NaN.
    version: 22
    types: {T: float32}
    given: {x: [nan]}
    expect: {y: [0]}
  minus-infinity:
    seen: OpenVINO 2026.5 and Paddle 3.3 give NaN.
    version: 22
    types: {T: float32}
    given: {x: [-inf]}
    expect: {y: [0]}
