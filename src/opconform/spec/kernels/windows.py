"""Kernels for sliding windows."""

from collections.abc import Callable

from opconform.adapter import Array
from opconform.spec.operators import Operand
from opconform.spec.primitives import as_list, integers


def window_pads(auto_pad: Operand, pads: Operand, sizes: Operand, reaches: Operand, strides: Operand) -> Array:
    """The padding of a sliding window under ONNX's `auto_pad`: all the beginnings, then all the ends.

    `reaches` are the extents of the window, with its dilation.
    """
    lengths = integers(sizes)
    if auto_pad not in ("NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"):
        raise ValueError(f"auto_pad is NOTSET, VALID, SAME_UPPER or SAME_LOWER, not '{auto_pad}'")
    if auto_pad in ("NOTSET", "VALID"):
        return as_list([0] * 2 * len(lengths) if pads is None or auto_pad == "VALID" else integers(pads))
    # Enough for ceil(length / stride) windows.
    totals = [
        max((-(-length // stride) - 1) * stride + reach - length, 0)
        for length, reach, stride in zip(lengths, integers(reaches), integers(strides), strict=True)
    ]
    smaller, larger = [total // 2 for total in totals], [total - total // 2 for total in totals]
    return as_list(smaller + larger if auto_pad == "SAME_UPPER" else larger + smaller)


KERNELS: dict[str, Callable[..., Operand]] = {"window_pads": window_pads}
