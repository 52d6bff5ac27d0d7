# ONNX names no generator, so a seed decides nothing that can be judged.
format: 1
since: {Dropout: 12, Bernoulli: 15, RandomNormal: 1, RandomNormalLike: 1, RandomUniform: 1, RandomUniformLike: 1}
ops:
  Dropout:
    - scalars: [ratio, training_mode]
      ignores: [seed]
      returns: [y, mask]
      call: torch.native_dropout(x, float(0.5 if ratio == None else ratio), bool(training_mode))
  Bernoulli:
    - {ignores: [seed], call: "torch.empty_like(p, dtype=getattr(torch, dtype)).bernoulli_(p)"}
  RandomNormal:
    - {ignores: [seed], call: "torch.normal(mean, scale, shape, dtype=getattr(torch, dtype))"}
  RandomNormalLike:
    - {ignores: [seed], call: "torch.empty_like(x, dtype=getattr(torch, dtype)).normal_(mean, scale)"}
  RandomUniform:
    - {ignores: [seed], call: "torch.empty(shape, dtype=getattr(torch, dtype)).uniform_(low, high)"}
  RandomUniformLike:
    - {ignores: [seed], call: "torch.empty_like(x, dtype=getattr(torch, dtype)).uniform_(low, high)"}
