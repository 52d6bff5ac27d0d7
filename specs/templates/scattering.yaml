# `updates` replace elements of a copy of `x`. The meaning defines `places`, where each goes in the flattened x.
inputs: {x: T, indices: Tind, updates: T}
outputs: {y: T}
shapes: {y: shape(x)}
meaning:
  combination: "'none'"
  hits: accumulate(broadcast(0, shape(x)), places, broadcast(1, shape(places)), '+')
  replaced: reshape(scatter(reshape(x, [-1]), reshape(places, [-1]), reshape(updates, [-1]), 0), shape(x))
  y: replaced
corners:
  repeated-index:
    when: combination == 'none' and hits > 1
    may_refuse: true
    readings:
      undefined: {why: "The prose gives the updates no order, and its later versions rule this out.", undefined: true}
