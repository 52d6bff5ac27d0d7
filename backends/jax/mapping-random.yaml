# ONNX names no generator, so a seed decides nothing that can be judged.
format: 1
since: {Bernoulli: 15, Multinomial: 7, RandomNormal: 1, RandomNormalLike: 1, RandomUniform: 1, RandomUniformLike: 1}
ops:
  Bernoulli:
    - {ignores: [seed], call: "jax.random.bernoulli(jax.random.key(0), p).astype(dtype)"}
  Multinomial:
    - ignores: [seed]
      call: jax.random.categorical(jax.random.key(0), x, shape=(sample_size, x.shape[0])).T.astype(dtype)
  RandomNormal:
    - {when: &standard {mean: 0.0, scale: 1.0}, ignores: [seed], call: "jax.random.normal(jax.random.key(0), shape, dtype)"}
    - &shifted {refuse: JAX draws only from the standard normal distribution.}
  RandomNormalLike:
    - {when: *standard, ignores: [seed], call: "jax.random.normal(jax.random.key(0), x.shape, dtype)"}
    - *shifted
  RandomUniform:
    - {ignores: [seed], call: "jax.random.uniform(jax.random.key(0), shape, dtype, low, high)"}
  RandomUniformLike:
    - {ignores: [seed], call: "jax.random.uniform(jax.random.key(0), x.shape, dtype, low, high)"}
