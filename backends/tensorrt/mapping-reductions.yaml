format: 1
since: {ReduceSum: 1, ReduceProd: 1, ReduceMax: 1, ReduceMin: 1, ReduceMean: 1, ArgMax: 1, ArgMin: 1, Softmax: 1}
ops:
  ReduceSum:
    - &fed {when: {axes: fed}, refuse: A layer needs its axes when it is built.}
    - &noop {when: {noop_with_empty_axes: 1, axes_length: 0}, refuse: The reduce layer needs an axis.}
    - &call
      when: {noop_with_empty_axes: [0, 1]}
      scalars: [axes]
      call: net.reduce(x, trt.ReduceOperation.SUM, axes, keepdims)
  ReduceProd:
    - *fed
    - *noop
    - {<<: *call, call: "net.reduce(x, trt.ReduceOperation.PROD, axes, keepdims)"}
  ReduceMax:
    - *fed
    - *noop
    - {<<: *call, call: "net.reduce(x, trt.ReduceOperation.MAX, axes, keepdims)"}
  ReduceMin:
    - *fed
    - *noop
    - {<<: *call, call: "net.reduce(x, trt.ReduceOperation.MIN, axes, keepdims)"}
  ReduceMean:
    - *fed
    - *noop
    - {<<: *call, call: "net.reduce(x, trt.ReduceOperation.AVG, axes, keepdims)"}
  ArgMax:
    - {when: {select_last_index: 0}, call: "net.cast(net.top_index(x, trt.TopKOperation.MAX, axis, keepdims), 'int64')"}
    - &no-last {refuse: The TopK layer cannot choose the last of equal elements.}
  ArgMin:
    - {when: {select_last_index: 0}, call: "net.cast(net.top_index(x, trt.TopKOperation.MIN, axis, keepdims), 'int64')"}
    - *no-last
  Softmax:
    - only_if: version >= 13 or axis % x_rank == x_rank - 1
      call: net.softmax(x, axis)
    - refuse: The softmax layer works along one axis.
