format: 1
since: {TopK: 1, CumSum: 11, Det: 11, DFT: 17}
ops:
  TopK:
    - {when: {k: [fed, computed]}, refuse: &traced JAX needs sizes and axes when it traces.}
    - {when: {largest: 0}, refuse: JAX's top_k gives the largest.}
    - ignores: [largest, sorted]
      returns: [values, indices]
      call: >-
        (lambda top, places: (top, places.astype(jnp.int64)))(
        *jax.lax.top_k(x, k if isinstance(k, int) else k.item(), axis=axis))
  CumSum:
    - &fed {when: {axis: [fed, computed]}, refuse: *traced}
    - &exclusive {only_if: exclusive != 0, refuse: JAX's prefixes take in each element itself.}
    - &prefixes
      scalars: [axis]
      ignores: [exclusive]
      call: jax.lax.cumsum(x, int(axis) % x.ndim, bool(reverse))
  CumProd:
    - *fed
    - *exclusive
    - {<<: *prefixes, call: "jax.lax.cumprod(x, int(axis) % x.ndim, bool(reverse))"}
  LogCumSumExp: jax.lax.cumlogsumexp(x, axis % x.ndim)
  Det:
    - &narrow {when: {T: [float16, bfloat16]}, refuse: JAX has this for float32 and float64.}
    - jnp.linalg.det(x)
  # ONNX keeps a complex number's parts along a last axis, which a negative `axis` counts.
  DFT:
    - *narrow
    - *fed
    - {when: {dft_length: [fed, computed]}, refuse: *traced}
    - when: {onesided: 1, inverse: 1}
      scalars: [dft_length, axis]
      call: >-
        jnp.fft.irfft(jax.lax.complex(*jnp.unstack(x, axis=-1)),
        dft_length and int(dft_length), int(-2 if axis == None else axis) % x.ndim)[..., None]
    - scalars: [dft_length, axis]
      call: >-
        (jnp.fft.rfft if onesided else jnp.fft.ifft if inverse else jnp.fft.fft)(
        x[..., 0] if x.shape[-1] == 1 else jax.lax.complex(*jnp.unstack(x, axis=-1)),
        dft_length and int(dft_length), int(-2 if axis == None else axis) % x.ndim)[..., None].view(T)
