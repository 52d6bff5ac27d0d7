format: 1
since:
  {Reshape: 5, Concat: 4, Split: 2, Squeeze: 1, Unsqueeze: 1, Flatten: 1, Shape: 1, Size: 1, ConstantOfShape: 9, Expand: 8,
   Range: 11}
ops:
  Reshape:
    - &fed-sizes {when: {sizes: fed}, refuse: &traced JAX needs sizes and axes when it traces.}
    - {when: {allowzero: 1}, scalars: [sizes], call: "jnp.reshape(x, sizes)"}
    - when: {allowzero: 0}
      scalars: [sizes]
      call: jnp.reshape(x, [size or x.shape[place] for place, size in enumerate(sizes)])
  Concat: jnp.concatenate(x, axis)
  Split:
    - {when: {split: fed}, refuse: *traced}
    - when: {split: [constant, node]}
      scalars: [split]
      call: jax.lax.split(x, split, axis)
    - only_if: x_shape[axis] >= 0 and x_shape[axis] % output_count == 0
      ignores: [num_outputs]
      call: jnp.split(x, output_count, axis)
    - refuse: jnp.array_split shares a remainder out, where ONNX shortens the last part.
  Squeeze:
    - &fed-axes {when: {axes: fed}, refuse: *traced}
    - {scalars: [axes], call: "jnp.squeeze(x, axes)"}
  Unsqueeze:
    - *fed-axes
    - {scalars: [axes], call: "jnp.expand_dims(x, axes)"}
  Flatten: jax.lax.collapse(jax.lax.collapse(x, axis), 0, len(x.shape[:axis]))
  Shape: jnp.array(x.shape[start:end], jnp.int64)
  Size: jnp.array(jnp.size(x), jnp.int64)
  ConstantOfShape:
    - *fed-sizes
    - {scalars: [sizes], call: "jnp.full(sizes, (value or [0])[0], T)"}
  # JAX broadcasts only x, so the sizes are broadcast first.
  Expand:
    - *fed-sizes
    - {scalars: [sizes], call: "jnp.broadcast_to(x, jnp.broadcast_shapes(x.shape, sizes))"}
  Range:
    - when: {start: [constant, node], limit: [constant, node], delta: [constant, node]}
      scalars: [start, limit, delta]
      ignores: [stash_type]
      call: jnp.arange(start, limit, delta, T)
    - refuse: *traced
