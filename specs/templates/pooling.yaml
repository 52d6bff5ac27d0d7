# A window that slides over each channel. `members` holds each window's elements, with `neutral` in place of padding.
# The meaning defines `neutral`; `pooled`, the result; `error`, its bound; and `vacant`, where a window has no result.
lowest_opset: 7
inputs: {x: T}
attributes:
  auto_pad: {type: string, default: "'NOTSET'"}
  ceil_mode: {type: int, default: 0}
  dilations: {type: ints}
  kernel_shape: {type: ints, required: true}
  pads: {type: ints}
  strides: {type: ints}
outputs: {y: T}
requires:
  x has a batch, channels and a spatial axis: rank(x) > 2
  there is a positive size, stride and dilation for each axis: >
    count(kernel_shape) == count(stride) == count(dilation) == axes
    and not anywhere(kernel_shape < 1 or stride < 1 or dilation < 1)
  there are two pads for each axis, none negative, and no auto_pad beside them: >
    absent(pads) or auto_pad == 'NOTSET' and count(pads) == 2 * axes and not anywhere(pads < 0)
  there is a window: not anywhere(fewest < 1)
shapes: {y: result_shape}
meaning:
  axes: rank(x) - 2
  sizes: shape(x)[2:]
  ones: broadcast(1, [axes])
  stride: strides if present(strides) else ones
  dilation: dilations if present(dilations) else ones
  reach: (kernel_shape - 1) * dilation + 1
  padding: window_pads(auto_pad, pads, sizes, reach, stride)
  begins: padding[:axes]
  # Under auto_pad, the prose's two formulas for ceil_mode give the same number.
  rounds_up: present(ceil_mode) and ceil_mode != 0 and auto_pad == 'NOTSET'
  most: (sizes + padding[:axes] + padding[axes:] - reach + (stride - 1 if rounds_up else 0)) // stride + 1
  # Version 22: "Sliding windows that would start in the right padded region are ignored."
  fewest: minimum(most, (sizes + padding[:axes] + stride - 1) // stride) if rounds_up else most
  places: maximum(fewest, most - 1) if version >= 22 else most  # as ONNX's shape inference has it
  longest: places
  disputed: anywhere(longest != fewest)
  result_shape: "[*shape(x)[:2], *places]"
  taps: window_taps(sizes, places, kernel_shape, stride, dilation, begins)
  inside: taps >= 0
  planes: "[*shape(x)[:2], prod(sizes)[0]]"
  members: take(pad(reshape(x, planes), [1, 0], neutral), taps + 1, 2)
  vacant: broadcast(reshape(not any(inside), places), result_shape)
  y: pooled
  shortfall: (places - 1) * stride + reach - sizes  # the prose's pad_shape
corners:
  negative-padding:
    when: (auto_pad == 'SAME_UPPER' or auto_pad == 'SAME_LOWER') and anywhere(shortfall < 0)
    consistent: true
    readings:
      none: {why: "Pads are never negative, and ONNX's shape inference stops at 0."}
      cropped:
        why: The prose's formula for the padding is negative where the stride is longer than the window.
        set: {begins: "where(shortfall < 0, shortfall // 2, begins)"}
      cropped-less:
        why: The prose does not say how half of a negative padding is rounded.
        set: {begins: "where(shortfall < 0, -(-shortfall // 2), begins)"}
  last-window:
    when: disputed
    readings:
      kept-or-dropped:
        why: >
          The formula for ceil_mode counts a last window that starts past the input. Version 22 of MaxPool and
          AveragePool adds that it is ignored.
        any_size: [y]
        holds:
          the last window is kept or dropped, and the others are right: >
            rank(y) == rank(x) and not anywhere(shape(y)[:2] != shape(x)[:2])
            and not anywhere(not fewest <= shape(y)[2:] <= longest)
            and (windows(vacant or not isfinite(pooled), fewest, longest, ones)
            or abs(windows(y, fewest, longest, ones) - windows(pooled, fewest, longest, ones))
            <= windows(broadcast(error, result_shape), fewest, longest, ones))
  window-in-padding:
    when: anywhere(windows(vacant, fewest, longest, ones))
    may_refuse: true
    readings:
      computed: {why: "The prose allows any padding, but gives a window that holds nothing else no result."}
  nothing-to-pool:
    when: not disputed and vacant
    readings:
      undefined: {why: "The prose leaves the padding out, and nothing else is in the window.", undefined: true}
