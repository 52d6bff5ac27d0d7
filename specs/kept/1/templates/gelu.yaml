extends: [real, indeterminate]
attributes:
  approximate: {type: string, default: "'none'"}
meaning:
  C: float64
  inner: sqrt(2 / pi if C == float64 else cast(2 / pi, C)) * (x + cast(0.044715, C) * x * x * x)
  gelu: x / (1 + exp(-2 * inner)) if approximate == 'tanh' else x * (erfc(-x / sqrt(2)) / 2)
  limit: 0
  # For a negative x the formula adds nearly -1 to 1.
  cancellation: where(x < 0, (1 if bits(T) == 16 else 4) * epsilon(T) * minimum(-x, 8), 0)
corners:
  inexact-constants:
    when: T == float64 and approximate == 'tanh'
    readings:
      prose: {why: The prose gives the constants as real numbers.}
      function-body: {why: The function body holds them as float32., set: {C: float32}}
values: {x: ["steps(-6, 6, 49)"]}
settings: {default: {}, tanh: {approximate: "'tanh'"}}
main_settings: [default, tanh]
