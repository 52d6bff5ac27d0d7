# A user's spec in format 1, which replaces a shipped one and has a chain from a template. Never edit it.
format: 1
op: Sigmoid
extends: [exponential, activation]
signatures:
  13: {T: [floats]}
meaning: {y: 1 / (1 + exp(-x))}
accuracy: {ulps: 100, floor: 4 * epsilon(T), range: [0, 1]}
examples:
  - {given: {x: [0]}, expect: {y: [0.5]}}
