format: 1
since: {TopK: 1, CumSum: 11}
ops:
  TopK:
    - only_if: x_rank < 2 or axis % x_rank < x_rank - 4
      refuse: The TopK layer needs two axes, and works along one of the last four.
    - when: {k: [constant, node]}
      ignores: [sorted]
      returns: [values, indices]
      call: >-
        (lambda top, places: (top, net.cast(places, 'int64')))(*net.add("topk", x,
        trt.TopKOperation.MAX if largest else trt.TopKOperation.MIN, net.constant(k, 'int64').item(), 1 << axis % net.rank(x), both=True))
  CumSum:
    - when: {axis: [constant, node]}
      call: >-
        net.add("cumulative", x, net.constant(axis.item() % net.rank(x), 'int32'), trt.CumulativeOperation.SUM,
        bool(exclusive), bool(reverse))
    - refuse: The cumulative layer needs its axis when it is built.
