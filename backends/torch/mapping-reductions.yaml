format: 1
since:
  {ReduceSum: 1, ReduceProd: 1, ReduceMax: 1, ReduceMin: 1, ReduceMean: 1, ArgMax: 1, ArgMin: 1, Softmax: 1,
   ReduceL1: 1, ReduceL2: 1, ReduceLogSumExp: 1, LogSoftmax: 1}
ops:
  ReduceSum:
    - &fed {when: {axes: fed}, refuse: torch takes its axes as Python numbers.}
    - &noop {when: {noop_with_empty_axes: 1, axes_length: 0}, refuse: torch cannot reduce over no axes.}
    - &call
      when: {noop_with_empty_axes: [0, 1]}
      scalars: [axes]
      call: torch.sum(x, axes or None, bool(keepdims), dtype=x.dtype)
  ReduceMax:
    - *fed
    - *noop
    - {<<: *call, call: "torch.amax(x, axes or (), bool(keepdims))"}
  ReduceMin:
    - *fed
    - *noop
    - {<<: *call, call: "torch.amin(x, axes or (), bool(keepdims))"}
  ReduceMean:
    - *fed
    - *noop
    - &integers {when: {T: integers}, refuse: torch computes this only in floats.}
    - {<<: *call, call: "torch.mean(x, axes or None, bool(keepdims))"}
  ReduceL1:
    - *fed
    - *noop
    - *integers
    - {<<: *call, call: "torch.linalg.vector_norm(x, 1, axes or None, bool(keepdims))"}
  ReduceL2:
    - *fed
    - *noop
    - *integers
    - {<<: *call, call: "torch.linalg.vector_norm(x, 2, axes or None, bool(keepdims))"}
  ReduceLogSumExp:
    - *fed
    - *noop
    - {<<: *call, call: "torch.logsumexp(x, axes or tuple(range(x.ndim)) or 0, bool(keepdims))"}
  ReduceProd:
    - *fed
    - *noop
    - when: {axes_length: 0, keepdims: 0, noop_with_empty_axes: 0}
      call: torch.prod(x, dtype=x.dtype)
    - when: {axes_length: 1, noop_with_empty_axes: [0, 1]}
      scalars: [axes]
      call: torch.prod(x, axes[0], bool(keepdims), dtype=x.dtype)
    - refuse: torch.prod reduces one axis, or everything to a scalar.
  ArgMax:
    - {when: {select_last_index: 0}, call: "torch.argmax(x, axis, bool(keepdims))"}
    - &first-only {refuse: torch gives the first of equal elements.}
  ArgMin:
    - {when: {select_last_index: 0}, call: "torch.argmin(x, axis, bool(keepdims))"}
    - *first-only
  # Before version 13, these work on all the axes from `axis` on.
  Softmax:
    - {when: &flattened {version: [1, 11]}, call: "torch.softmax(x.flatten(axis), -1).reshape(x.shape)"}
    - torch.softmax(x, axis)
  LogSoftmax:
    - {when: *flattened, call: "torch.log_softmax(x.flatten(axis), -1).reshape(x.shape)"}
    - torch.log_softmax(x, axis)
