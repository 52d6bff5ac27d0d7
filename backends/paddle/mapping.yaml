format: 1
since: {Clip: 6}
ops:
  Clip:
    - scalars: [min, max]
      call: paddle.clip(x, min=min, max=max)
    - in_place: true
      scalars: [min, max]
      call: x.clip_(min=min, max=max)
  ThresholdedRelu:
    - paddle.nn.functional.thresholded_relu(x, threshold=alpha)
    - in_place: true
      call: paddle.nn.functional.thresholded_relu_(x, threshold=alpha)
  Print:
    - when: {is_forward: true}
      call: >-
        paddle.static.Print(x, first_n=first_n, message=message, summarize=summarize, print_phase=print_phase,
        print_tensor_name=print_tensor_name, print_tensor_type=print_tensor_type, print_tensor_shape=print_tensor_shape,
        print_tensor_layout=print_tensor_layout, print_tensor_lod=print_tensor_lod)
    # static.Print has no argument for the op's is_forward, so it is set on the op, in either IR.
    - when: {is_forward: false}
      first: >-
        (printed := paddle.static.Print(x, print_phase=print_phase)).get_defining_op().set_bool_attr("is_forward", False)
        if paddle.framework.in_pir_mode()
        else (printed := paddle.static.Print(x, print_phase=print_phase)).op._set_attr("is_forward", False)
      call: printed
  Relu: paddle.nn.functional.relu(x)
  Identity: paddle.assign(x)
  Cast: paddle.cast(x, to)
  Conv:
    - when: {W_rank: 4, B: absent, auto_pad: NOTSET, dilations: null, group: 1, pads: null, strides: null}
      ignores: [kernel_shape]
      call: paddle.nn.functional.conv2d(x, W)
    - when: {W_rank: 4, auto_pad: [NOTSET, VALID]}
      ignores: [kernel_shape]
      call: paddle.nn.functional.conv2d(x, W, B, strides or 1, list(pads[::2] + pads[1::2]) if pads else 0, dilations or 1, group)
  MatMul: paddle.matmul(a, b)
  Transpose: paddle.transpose(x, perm or list(reversed(range(x.ndim))))

records:
  data: '(?m)^  - data: \[(.*)\]\n'
  lines:
    name: '(?m)^Variable: (.*)'
    message: '(?m)^  - message: (.*)'
    lod: '(?m)^  - lod: (.*)'
    place: '(?m)^  - place: (.*)'
    shape: '(?m)^  - shape: (.*)'
    layout: '(?m)^  - layout: (.*)'
    dtype: '(?m)^  - dtype: (.*)'
