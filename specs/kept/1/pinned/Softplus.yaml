format: 1
cases:
  negative-tail:
    seen: OpenVINO 2026.5 gives -1.9e-6, which is outside the op's range.
    version: 22
    types: {T: float32}
    given: {x: [-20]}
    expect: {y: [2.0611537e-9]}
