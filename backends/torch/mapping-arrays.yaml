format: 1
since: {MatMul: 1, Transpose: 1, Gather: 1, Conv: 1, LayerNormalization: 17}
ops:
  MatMul: torch.matmul(a, b)
  Transpose:
    - {when: {perm: null}, call: "x.permute(tuple(reversed(range(x.ndim))))"}
    - x.permute(perm)
  # Indexing, because index_select takes one axis of indices, and none that is negative.
  Gather:
    - {when: {axis: 0}, call: "x[indices]"}
    - x[(slice(None),) * (axis % x.ndim) + (indices,)]
  Conv:
    - when: {W_rank: 4, B: absent, auto_pad: NOTSET, dilations: null, group: 1, pads: null, strides: null}
      ignores: [kernel_shape]
      call: torch.nn.functional.conv2d(x, W)
    - only_if: present(pads) and anywhere(pads[:W_rank - 2] != pads[W_rank - 2:])
      refuse: torch pads both ends of an axis alike.
    - when: {auto_pad: SAME_LOWER}
      refuse: torch's padding 'same' puts an odd pad at the end.
    - when: {auto_pad: SAME_UPPER}
      only_if: present(strides) and anywhere(strides != 1)
      refuse: torch's padding 'same' takes no strides.
    - when: {W_rank: 3}
      ignores: [kernel_shape]
      call: >-
        torch.nn.functional.conv1d(
        x, W, B, strides or 1, 'same' if auto_pad == 'SAME_UPPER' else (pads or (0,))[:1], dilations or 1, group)
    - when: {W_rank: 4}
      ignores: [kernel_shape]
      call: >-
        torch.nn.functional.conv2d(
        x, W, B, strides or 1, 'same' if auto_pad == 'SAME_UPPER' else (pads or (0, 0))[:2], dilations or 1, group)
    - when: {W_rank: 5}
      ignores: [kernel_shape]
      call: >-
        torch.nn.functional.conv3d(
        x, W, B, strides or 1, 'same' if auto_pad == 'SAME_UPPER' else (pads or (0, 0, 0))[:3], dilations or 1, group)
    - refuse: torch convolves along one, two or three axes.
  LayerNormalization:
    - only_if: maximum(Scale_rank, B_rank) > x_rank - axis % x_rank
      refuse: torch's weight and bias are the same for every slice.
    - when: {Mean: absent, InvStdDev: absent, stash_type: [float32, bfloat16]}
      call: >-
        torch.nn.functional.layer_norm(
        x, x.shape[axis:], Scale.expand(x.shape[axis:]), B if B is None else B.expand(x.shape[axis:]), epsilon)
    - when: {T: float32, stash_type: float32}
      returns: [y, Mean, InvStdDev]
      call: >-
        torch.native_layer_norm(
        x, x.shape[axis:], Scale.expand(x.shape[axis:]), B if B is None else B.expand(x.shape[axis:]), epsilon)
    - refuse: torch chooses the dtype of the mean and the deviation itself.
