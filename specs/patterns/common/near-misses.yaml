# The nodes that near misses put around a value $x. Their result is $y. $other is fed, with the shape and the dtype of $x, and
# $flag is fed as true. $T is the dtype of $x. Of each list, the first that is valid for the dtype and the opset is used.
format: 1
consumers:
  # The first kind also reads the graph's outputs and its weights.
  read-again:
    - $y = Sub($other, $x)
    - $y = Xor($other, $x)
    - $y = Cast <to = 1> ($x)
  # A body takes a value by its name, with no edge that a rewrite would see among the node's inputs.
  read-in-a-body:
    - $y = If($flag) <then_branch = yes () => ($a) { $a = Identity($x) }, else_branch = no () => ($b) { $b = Identity($other) }>
# Each gives $x itself.
producers:
  # The first kind also gives the constants.
  computed:
    - $y = Max($x, $x)
    - $y = Or($x, $x)
  # This one is removed first, and a rewrite that follows may hold on to it.
  copied:
    - $y = Cast <to = $T> ($x)
  second-output:
    - $a = Concat <axis = 0> ($other, $x)  $b, $y = Split <num_outputs = 2> ($a)
    - $a = Concat <axis = 0> ($other, $x)  $b, $y = Split($a)
# Each of these acts only in one mode or dtype, or excludes another operand, so one change alone cannot make it matter.
left_alone:
  Cast: [saturate, round_mode]
  QuantizeLinear: [saturate, block_size]
  DequantizeLinear: [block_size]
  Resize: [antialias, cubic_coeff_a, exclude_outside, extrapolation_value, sizes]
  BatchNormalization: [momentum]
  Dropout: [seed]
