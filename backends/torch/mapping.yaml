format: 1
include: [mapping-*.yaml]
ops:
  Clip:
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
