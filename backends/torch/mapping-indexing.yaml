format: 1
ops:
  Slice:
    - when: {axes: absent, steps: absent}
      scalars: [starts, ends]
      call: x[tuple(slice(int(start), int(end)) for start, end in zip(starts, ends))]
    - when: {steps: absent}
      scalars: [starts, ends, axes]
      call: >-
        x[tuple({int(axis) % x.ndim: slice(int(start), int(end)) for axis, start, end in zip(axes, starts, ends)}
        .get(place, slice(None)) for place in range(x.ndim))]
    - only_if: absent(steps_values) or anywhere(steps_values < 0)
      refuse: torch's steps are Python numbers, and positive.
    - when: {axes: absent}
      scalars: [starts, ends, steps]
      call: x[tuple(slice(*map(int, span)) for span in zip(starts, ends, steps))]
    - scalars: [starts, ends, axes, steps]
      call: >-
        x[tuple({int(axis) % x.ndim: slice(*map(int, span)) for axis, *span in zip(axes, starts, ends, steps)}
        .get(place, slice(None)) for place in range(x.ndim))]
  # torch lists both pads of the last axis first.
  Pad:
    - when: {axes: [constant, node, fed, computed]}
      refuse: torch pads the last axes, and takes no list of them.
    - when: {mode: constant, value: absent}
      scalars: [pads]
      call: torch.constant_pad_nd(x, [int(pads[end + axis]) for axis in reversed(range(x.ndim)) for end in (0, x.ndim)])
    - when: {mode: constant, version: 2}
      call: torch.constant_pad_nd(x, [pads[end + axis] for axis in reversed(range(x.ndim)) for end in (0, x.ndim)], value)
    - when: {mode: constant}
      scalars: [pads]
      call: >-
        torch.constant_pad_nd(
        x, [int(pads[end + axis]) for axis in reversed(range(x.ndim)) for end in (0, x.ndim)], value.item())
    - only_if: >
        absent(pads_values) or not 2 <= x_rank <= 5
        or anywhere(pads_values != 0 and range(2 * x_rank) % x_rank < maximum(1, x_rank - 3))
      refuse: torch repeats elements only along the last three axes of a batch, by pads that are Python numbers.
    - scalars: [pads]
      ignores: [value]
      call: >-
        torch.nn.functional.pad(
        x, [int(pads[end + axis]) for axis in reversed(range(1, x.ndim)) for end in (0, x.ndim)][:6],
        {'edge': 'replicate', 'wrap': 'circular', 'reflect': 'reflect'}[mode])
  Tile:
    - scalars: [repeats]
      call: torch.tile(x, [int(times) for times in repeats])
  GatherElements: torch.gather(x, axis, indices)
  GatherND:
    - {when: {batch_dims: 0}, call: "x[indices.unbind(-1)]"}
    - refuse: torch's indexing has no batch axes.
  Scatter: torch.scatter(x, axis, indices, updates)
  ScatterElements:
    - {when: {reduction: none}, call: "torch.scatter(x, axis, indices, updates)"}
    - >-
      torch.scatter_reduce(
      x, axis, indices, updates, {'add': 'sum', 'mul': 'prod', 'max': 'amax', 'min': 'amin', 'mean': 'mean'}[reduction])
  ScatterND:
    - only_if: indices_shape[-1] == 0
      refuse: torch.index_put needs at least one index.
    - when: {reduction: [none, add]}
      call: torch.index_put(x, indices.unbind(-1), updates, accumulate=reduction == 'add')
    - refuse: torch.index_put only replaces or adds.
  Trilu:
    - {when: {upper: 0, k: absent}, call: torch.tril(x)}
    - {when: {upper: 0}, scalars: [k], call: "torch.tril(x, int(k))"}
    - {when: {upper: 1, k: absent}, call: torch.triu(x)}
    - {when: {upper: 1}, scalars: [k], call: "torch.triu(x, int(k))"}
  DepthToSpace:
    - {when: {mode: CRD}, call: "torch.pixel_shuffle(x, blocksize)"}
    - &only-crd {refuse: torch keeps the channels of a block together.}
  SpaceToDepth:
    - {when: {mode: CRD}, call: "torch.pixel_unshuffle(x, blocksize)"}
    - *only-crd
  EyeLike:
    - {when: {k: 0}, call: "torch.eye(*x.shape, dtype=getattr(torch, dtype), device=x.device)"}
    - refuse: torch.eye fills only the main diagonal.
