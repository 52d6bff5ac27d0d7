format: 1
include: [mapping-*.yaml]
since: {Clip: 6}
ops:
  Clip:
    # In version 6, an absent bound is the limit of the type.
    - {when: {version: 6, min: absent, max: absent}, call: "jnp.clip(x, jnp.finfo(T).min, jnp.finfo(T).max)"}
    - {when: {version: 6, min: absent}, call: "jnp.clip(x, jnp.finfo(T).min, max)"}
    - {when: {version: 6, max: absent}, call: "jnp.clip(x, min, jnp.finfo(T).max)"}
    - jnp.clip(x, min, max)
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
