format: 1
since: {Slice: 1, Pad: 2, Tile: 6, GatherElements: 11, GatherND: 11, ScatterElements: 11, ScatterND: 11, EyeLike: 9}
ops:
  Slice:
    - only_if: absent(starts_length) or absent(ends_length) or absent(axes_length) or absent(steps_length)
      refuse: &traced JAX needs sizes and axes when it traces.
    - only_if: >
        steps_length > 0 and anywhere(steps_values < 0
        and starts_values < -take(x_shape, axes_values % x_rank if axes_length > 0 else range(starts_length), 0))
      refuse: As in numpy, a backward slice that starts before the axis is empty.
    - scalars: [starts, ends, axes, steps]
      call: >-
        x[tuple({axis % x.ndim: slice(*span) for axis, *span in zip(axes or range(x.ndim), starts, ends, steps or (1,) * x.ndim)}
        .get(place, slice(None)) for place in range(x.ndim))]
  Pad:
    - only_if: absent(pads_length) or absent(axes_length)
      refuse: *traced
    - when: {mode: constant}
      scalars: [pads, axes]
      call: >-
        jax.lax.pad(x, jnp.asarray(0 if value == None else value, T),
        [{axis % x.ndim: (*ends, 0) for axis, *ends in zip(axes or range(x.ndim), pads, pads[len(pads) // 2:])}
        .get(place, (0, 0, 0)) for place in range(x.ndim)])
    - only_if: anywhere(pads_values < 0)
      refuse: jnp.pad removes no elements.
    - scalars: [pads, axes]
      ignores: [value]
      call: >-
        jnp.pad(x, [{axis % x.ndim: ends for axis, *ends in zip(axes or range(x.ndim), pads, pads[len(pads) // 2:])}
        .get(place, [0, 0]) for place in range(x.ndim)] or 0, mode)
  Tile:
    - {when: {repeats: fed}, refuse: *traced}
    - {scalars: [repeats], call: "jnp.tile(x, repeats)"}
  GatherElements:
    - &fewer-indices
      only_if: anywhere(x_shape != indices_shape and range(x_rank) != axis % x_rank)
      refuse: JAX broadcasts the other axes of the indices, where ONNX takes a part of x.
    - jnp.take_along_axis(x, indices, axis)
  GatherND:
    - {when: {batch_dims: 0}, call: "x[jnp.unstack(indices, axis=-1)]"}
    - refuse: JAX's indexing has no batch axes.
  Scatter:
    - *fewer-indices
    - &put jnp.put_along_axis(x, indices, updates, axis, inplace=False)
  ScatterElements:
    - *fewer-indices
    - {when: {reduction: none}, call: *put}
    - refuse: jnp.put_along_axis only replaces.
  ScatterND:
    - only_if: indices_shape[-1] == 0
      refuse: JAX's indexed updates need at least one index.
    - when: {reduction: [none, add, mul, max, min]}
      call: getattr(x.at[jnp.unstack(indices, axis=-1)], {'none':'set', 'mul':'multiply'}.get(reduction, reduction))(updates)
    - refuse: JAX's indexed updates take no mean.
  Trilu:
    - {when: {k: [fed, computed]}, refuse: JAX needs the diagonal when it traces.}
    - {scalars: [k], call: "(jnp.triu if upper else jnp.tril)(x, int(k or 0))"}
  EyeLike: jnp.eye(*x.shape, k, dtype)
