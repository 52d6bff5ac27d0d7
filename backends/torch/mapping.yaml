format: 1
include: [mapping-*.yaml]
since:
  {Reshape: 5, Concat: 4, Squeeze: 1, Unsqueeze: 1, Flatten: 1, Shape: 1, Size: 1, ConstantOfShape: 9, Expand: 8, Range: 11,
   Slice: 1, Pad: 2, Tile: 6, GatherElements: 11, GatherND: 11, ScatterElements: 11, ScatterND: 11, DepthToSpace: 1,
   SpaceToDepth: 1, EyeLike: 9, Split: 2, Clip: 6}
ops:
  Clip:
    # In version 6, an absent bound is the limit of the type.
    - when: {version: 6, min: absent, max: absent}
      call: torch.clamp(x, min=torch.finfo(x.dtype).min, max=torch.finfo(x.dtype).max)
    - {when: {version: 6, min: absent}, call: "torch.clamp(x, min=torch.finfo(x.dtype).min, max=max)"}
    - {when: {version: 6, max: absent}, call: "torch.clamp(x, min=min, max=torch.finfo(x.dtype).max)"}
    - when: {min: absent, max: absent}
      refuse: torch.clamp needs at least one bound.
    - when: {min: [absent, constant], max: [absent, constant]}
      scalars: [min, max]
      call: torch.clamp(x, min=min, max=max)
    - call: torch.clamp(x, min=min, max=max)
    - in_place: true
      when: {min: [absent, constant], max: [absent, constant]}
      scalars: [min, max]
      call: x.clamp_(min=min, max=max)
    - in_place: true
      call: x.clamp_(min=min, max=max)
  ThresholdedRelu:
    - torch.nn.functional.threshold(x, alpha, 0)
    - in_place: true
      call: torch.nn.functional.threshold(x, alpha, 0, inplace=True)
  Print:
    - when: {message: null}
      first: torch._higher_order_ops.print("{!s}", x)
      call: x.clone()
    - first: torch._higher_order_ops.print("{} {!s}", message, x)
      call: x.clone()
  Relu: torch.relu(x)
  Identity: x.clone()
  Cast: x.to(getattr(torch, to))

records:
  data: 'tensor\(([^()=]*?)(?:,\s*\w+=[^\n]*)*\)\n'
