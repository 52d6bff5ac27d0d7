format: 1
ops:
  Reshape:
    - when: {allowzero: 1}
      scalars: [sizes]
      call: torch.reshape(x, [int(size) for size in sizes])
    - when: {allowzero: 0}
      scalars: [sizes]
      call: torch.reshape(x, [int(size) or x.shape[place] for place, size in enumerate(sizes)])
  Concat: torch.cat(x, axis)
  Split:
    - when: {split: absent}
      call: torch.chunk(x, num_outputs or output_count, axis)
    - scalars: [split]
      call: torch.split(x, [int(length) for length in split], axis)
  Squeeze:
    - when: {axes: absent}
      call: torch.squeeze(x)
    - scalars: [axes]
      call: torch.squeeze(x, [int(axis) for axis in axes])
  Unsqueeze:
    - when: {axes_length: 1}
      scalars: [axes]
      call: torch.unsqueeze(x, int(axes[0]))
    - refuse: torch.unsqueeze takes one axis, as a Python number.
  Flatten:
    - only_if: x_rank > 1 and (axis == 1 or axis == 1 - x_rank)
      call: torch.flatten(x, 1)
    - only_if: x_rank > 1 and (axis == -1 or axis == x_rank - 1)
      call: torch.flatten(x, 0, -2)
    - refuse: torch.flatten merges one run of axes, and adds none.
  Shape: torch.tensor(x.shape[start:end], dtype=torch.int64)
  Size: torch.tensor(torch.numel(x))
  ConstantOfShape:
    - scalars: [sizes]
      call: torch.full([int(size) for size in sizes], (value or [0])[0], dtype=getattr(torch, T))
  # torch broadcasts only x, so the sizes are broadcast first.
  Expand:
    - scalars: [sizes]
      call: x.expand(torch.broadcast_shapes(x.shape, [int(size) for size in sizes]))
  Range:
    - scalars: [start, limit, delta]
      ignores: [stash_type]
      call: torch.arange(start, limit, delta, dtype=getattr(torch, T))
