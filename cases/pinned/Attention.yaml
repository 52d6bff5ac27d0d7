format: 1
cases:
  capped-mask:
    seen: ONNX Runtime 1.23.2 to 1.26.0 caps the scores after it adds the mask, so the hidden key counts, and gives 4.15.
    version: 23
    types: {T1: float32, T2: float32, U: float32}
    form: fed
    given: {Q: [[[[0]]]], K: [[[[0], [0]]]], V: [[[[2], [10]]]], attn_mask: [[0, -inf]], softcap: 1}
    expect: {y: [[[[2]]]]}
