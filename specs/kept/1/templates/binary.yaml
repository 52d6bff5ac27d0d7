# Two inputs that broadcast. Every listed value of one meets every one of the other.
inputs:
  a: {type: T}
  b: {type: T}
outputs: {y: T}
crossing: lean
values:
  a: &operand [edges(T), 2, 3, -7, 2**24, 2**32, 2**53, highest(T) // 2]
  b: *operand
