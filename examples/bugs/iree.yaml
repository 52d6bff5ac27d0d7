# What IREE 3.14.0 gets wrong on the CPU. run.py runs these, and docs/discrepancies.md describes them.

# Silent wrong answers on ordinary inputs
clip-unsigned:
  opset: 13
  model: (uint8[1] x) => (uint8[1] y) <uint8 low = {1}, uint8 high = {100}> {y = Clip(x, low, high)}
  given: {x: 200}
  right: [100]
pow-negative:
  opset: 13
  model: (float[1,2] x) => (float[1,2] y) <float[1,2] e = {2,3}> {y = Pow(x, e)}
  given: {x: -2}
  right: [[4, -8]]
rnn-alpha:
  opset: 22
  model: >-
    (float[1,1,1] x) => (float[1,1,1] y)
    <float[1,1,1] w = {1}> {all, y = RNN<hidden_size=1, activations=["LeakyRelu"], activation_alpha=[0.5]>(x, w, w)}
  given: {x: -2}
  right: [[[-1]]]

# Corners
cos-large:
  opset: 22
  model: (float[1] x) => (float[1] y) {y = Cos(x)}
  given: {x: 1.0e+10}
  right: [0.8731196]
asinh-large:
  opset: 22
  model: (float[1] x) => (float[1] y) {y = Asinh(x)}
  given: {x: -1.0e+20}
  right: [-46.74485]
log-subnormal:
  opset: 13
  model: (float[1] x) => (float[1] y) {y = Log(x)}
  given: {x: 1.0e-40}
  right: [-92.10341]
