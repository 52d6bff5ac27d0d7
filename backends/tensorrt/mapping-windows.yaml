format: 1
since: {ConvTranspose: 1, MaxPool: 1, AveragePool: 7, GlobalAveragePool: 1, GlobalMaxPool: 1, GridSample: 16, Resize: 11}
ops:
  ConvTranspose:
    - only_if: present(output_shape) or present(output_padding) and anywhere(output_padding != 0)
      refuse: The deconvolution layer takes no output size and no output padding.
    - ignores: [kernel_shape, output_padding]
      call: net.convolution(x, W, B, strides, dilations, pads, auto_pad, group, transposed=True)

  MaxPool:
    - &rank {only_if: x_rank > 5, refuse: The pooling layer slides along at most three axes.}
    - &dilated {only_if: present(dilations) and anywhere(dilations != 1), refuse: The pooling layer has no dilation.}
    - &wide-pads
      only_if: present(pads) and anywhere(pads >= [*kernel_shape, *kernel_shape])
      refuse: The pooling layer's pads are shorter than its window.
    - {when: {Indices: wanted}, refuse: The pooling layer gives no indices.}
    - ignores: [dilations, storage_order]
      call: >-
        net.pooling(x, trt.PoolingType.MAX, kernel_shape, strides, pads, auto_pad if auto_pad.startswith('SAME') else
        'EXPLICIT_ROUND_UP' if ceil_mode and auto_pad == 'NOTSET' else 'EXPLICIT_ROUND_DOWN')
  AveragePool:
    - *rank
    - *dilated
    - *wide-pads
    - ignores: [dilations]
      call: >-
        net.pooling(x, trt.PoolingType.AVERAGE, kernel_shape, strides, pads, auto_pad if auto_pad.startswith('SAME') else
        'EXPLICIT_ROUND_UP' if ceil_mode and auto_pad == 'NOTSET' else 'EXPLICIT_ROUND_DOWN',
        average_count_excludes_padding=not count_include_pad)
  GlobalAveragePool:
    - &no-axes {only_if: x_rank < 3, refuse: The reduce layer needs an axis.}
    - net.reduce(x, trt.ReduceOperation.AVG, tuple(range(2, net.rank(x))))
  GlobalMaxPool:
    - *no-axes
    - net.reduce(x, trt.ReduceOperation.MAX, tuple(range(2, net.rank(x))))

  GridSample:
    - only_if: T != U or x_rank != 4 and (x_rank != 5 or mode == 'cubic' or mode == 'bicubic')
      refuse: The grid sample layer takes one dtype, and images, or volumes if the mode is not cubic.
    - >-
      net.add("grid_sample", x, points, align_corners=bool(align_corners),
      interpolation_mode=getattr(trt.InterpolationMode, mode.removeprefix('bi').upper()),
      sample_mode={'zeros': trt.SampleMode.FILL, 'border': trt.SampleMode.CLAMP, 'reflection': trt.SampleMode.REFLECT}[padding_mode])
  Resize:
    - only_if: >
        antialias != 0 or keep_aspect_ratio_policy != 'stretch' or coordinate_transformation_mode == 'tf_crop_and_resize'
        or coordinate_transformation_mode == 'half_pixel_symmetric' or coordinate_transformation_mode == 'tf_half_pixel_for_nn'
      refuse: The resize layer has no antialiasing, no crop and no aspect ratio, and three kinds of coordinates.
    - when: {T: [integers, bool]}
      refuse: The resize layer takes floats.
    - only_if: >
        present(scales_length) and present(sizes_length) and (mode == 'cubic' and x_rank < 2 or anywhere(
        (axes % x_rank if present(axes) else range(x_rank)) < x_rank - (2 if mode == 'cubic' else 3) and
        (sizes_values != (take(x_shape, axes % x_rank, 0) if present(axes) else x_shape) if sizes_length > 0 else scales_values != 1)))
      refuse: The resize layer changes only the last three axes, or two if it is cubic.
    - only_if: present(scales_length) and present(sizes_length)
      scalars: [scales, sizes]
      ignores: [roi, extrapolation_value, keep_aspect_ratio_policy, antialias]
      call: >-
        net.add("resize", x, resize_mode=getattr(trt.InterpolationMode, mode.upper()),
        shape=tuple({named % net.rank(x): size for named, size in zip(axes or range(net.rank(x)), sizes)}.get(place, own)
        for place, own in enumerate(net.sizes(x))) if sizes else None,
        scales=tuple({named % net.rank(x): scale for named, scale in zip(axes or range(net.rank(x)), scales)}.get(place, 1.0)
        for place in range(net.rank(x))) if scales else None,
        coordinate_transformation=getattr(
        trt.ResizeCoordinateTransformation, coordinate_transformation_mode.removeprefix('pytorch_').upper()),
        selector_for_single_pixel=trt.ResizeSelector.UPPER if coordinate_transformation_mode == 'pytorch_half_pixel' else None,
        nearest_rounding={'floor': trt.ResizeRoundMode.FLOOR, 'ceil': trt.ResizeRoundMode.CEIL,
        'round_prefer_floor': trt.ResizeRoundMode.HALF_DOWN, 'round_prefer_ceil': trt.ResizeRoundMode.HALF_UP}[nearest_mode],
        exclude_outside=exclude_outside, cubic_coeff=cubic_coeff_a)
