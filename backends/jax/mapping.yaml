format: 1
include: [mapping-*.yaml]
ops:
  Clip: jnp.clip(x, min, max)
  ThresholdedRelu: jnp.where(x > alpha, x, 0)  # JAX has no such op, so this is what its users write
  Print:
    - when: {message: null}
      first: jax.debug.print("x = {};", x, ordered=True)
      call: x
    - first: jax.debug.print(message.replace("{", "{{").replace("}", "}}") + " x = {};", x, ordered=True)
      call: x
  Relu: jax.nn.relu(x)
  Identity: x
  Cast: x.astype(to)

records:
  data: 'x = ([^;=]*);\n'
