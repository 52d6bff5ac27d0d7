format: 1
since:
  {ReduceSum: 1, ReduceProd: 1, ReduceMax: 1, ReduceMin: 1, ReduceMean: 1, ArgMax: 1, ArgMin: 1, Softmax: 1,
   ReduceL1: 1, ReduceL2: 1, ReduceLogSumExp: 1, LogSoftmax: 1}
ops:
  ReduceSum:
    - &fed {when: {axes: fed}, refuse: JAX needs its axes when it traces.}
    - scalars: [axes]
      call: jnp.sum(x, axes or (() if noop_with_empty_axes else None), keepdims=bool(keepdims), promote_integers=False)
  ReduceProd:
    - *fed
    - scalars: [axes]
      call: jnp.prod(x, axes or (() if noop_with_empty_axes else None), keepdims=bool(keepdims), promote_integers=False)
  ReduceMax:
    - *fed
    - scalars: [axes]
      call: jnp.max(x, axes or (() if noop_with_empty_axes else None), keepdims=bool(keepdims))
  ReduceMin:
    - *fed
    - scalars: [axes]
      call: jnp.min(x, axes or (() if noop_with_empty_axes else None), keepdims=bool(keepdims))
  ReduceMean:
    - *fed
    - &integers {when: {T: integers}, refuse: JAX computes this only in floats.}
    - scalars: [axes]
      call: jnp.mean(x, axes or (() if noop_with_empty_axes else None), keepdims=bool(keepdims))
  ReduceL1:
    - *fed
    - *integers
    - scalars: [axes]
      call: jnp.linalg.vector_norm(x, ord=1, axis=axes or (() if noop_with_empty_axes else None), keepdims=bool(keepdims))
  ReduceL2:
    - *fed
    - *integers
    - scalars: [axes]
      call: jnp.linalg.vector_norm(x, ord=2, axis=axes or (() if noop_with_empty_axes else None), keepdims=bool(keepdims))
  ReduceLogSumExp:
    - *fed
    - scalars: [axes]
      call: jax.nn.logsumexp(x, axes or (() if noop_with_empty_axes else None), keepdims=bool(keepdims))
  ArgMax:
    - {when: {select_last_index: 0}, call: "jnp.argmax(x, axis, keepdims=bool(keepdims))"}
    - &first-only {refuse: JAX gives the first of equal elements.}
  ArgMin:
    - {when: {select_last_index: 0}, call: "jnp.argmin(x, axis, keepdims=bool(keepdims))"}
    - *first-only
  # Before version 13, these work on all the axes from `axis` on.
  Softmax:
    - {when: &flattened {version: [1, 11]}, call: "jax.nn.softmax(x, tuple(range(x.ndim))[axis:])"}
    - jax.nn.softmax(x, axis)
  LogSoftmax:
    - {when: *flattened, call: "jax.nn.log_softmax(x, tuple(range(x.ndim))[axis:])"}
    - jax.nn.log_softmax(x, axis)
