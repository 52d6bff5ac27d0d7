format: 1
cases:
  first-two-of-four-runs:
    seen: Paddle 3.3 prints four records, where two are right.
    version: 1
    types: {T: float32}
    scenario: attributes
    runs: 4
    given: {x: [1, 2], first_n: 2}
    expect: {y: [1, 2]}
  backward-phase:
    seen: Paddle 3.3 prints nothing, where the gradient is right.
    version: 1
    types: {T: float32}
    scenario: attributes-phase
    given: {x: [1, 2], dy: [30, 40], print_phase: "'backward'"}
    expect: {y: [1, 2], dx: [30, 40]}
  forward-phase:
    seen: Paddle 3.3 prints the gradient too, where the value alone is right.
    version: 1
    types: {T: float32}
    scenario: attributes-phase
    given: {x: [1, 2], dy: [30, 40], print_phase: "'forward'"}
    expect: {y: [1, 2], dx: [30, 40]}
  beyond-float32:
    seen: Paddle 3.3 prints inf, where 1e+300 is right.
    version: 1
    types: {T: float64}
    scenario: payload
    given: {x: [1e300]}
    expect: {y: [1e300]}
