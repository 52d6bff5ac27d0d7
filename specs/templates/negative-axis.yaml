corners:
  negative-axis:
    until: 10
    when: negative_axis
    may_refuse: true
    readings:
      from-the-end: {why: "Only version 11 allows a negative axis, and it counts from the end."}
