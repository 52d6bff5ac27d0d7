"""Kernels that make image files for cases, and read them for the oracle."""

import hashlib
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from opconform.adapter import Array
from opconform.errors import suggest
from opconform.spec.images import bmp, png, pnm, samples
from opconform.spec.kernels.words import written
from opconform.spec.operators import Operand, tensor
from opconform.spec.primitives import as_list, integer, integers


class Encoding(NamedTuple):
    write: Callable[[Array], bytes]
    depth: int
    """The bits of a pixel."""
    grey: bool = False


ENCODINGS = {
    **{f"bmp{depth}": Encoding(partial(bmp.write, depth=depth), depth) for depth in (1, 4, 8, 24)},
    "bmp24-top-down": Encoding(partial(bmp.write, depth=24, top_down=True), 24),
    **{
        name + suffix: Encoding(partial(pnm.write, kind=kind + offset), depth, depth < 24)
        for name, kind, depth in (("pbm", 1, 1), ("pgm", 2, 8), ("ppm", 3, 24))
        for suffix, offset in (("-plain", 0), ("", 3))
    },
    **{
        f"png-grey{depth}": Encoding(partial(png.write, colour=png.GREY, depth=depth), depth, True)
        for depth in (1, 2, 4, 8)
    },
    **{
        f"png-palette{depth}": Encoding(partial(png.write, colour=png.PALETTE, depth=depth), depth)
        for depth in (1, 2, 4, 8)
    },
    "png-rgb": Encoding(partial(png.write, colour=png.RGB), 24),
    "png-interlaced": Encoding(partial(png.write, colour=png.RGB, interlaced=True), 24),
    "png-rgb-alpha": Encoding(partial(png.write, colour=png.RGB_ALPHA), 24),
    "png-grey-alpha": Encoding(partial(png.write, colour=png.GREY_ALPHA), 8, True),
}
_READERS = {bmp.SIGNATURE: bmp.read, png.SIGNATURE: png.read, pnm.SIGNATURE: pnm.read}


def sample_pixels(encoding: Encoding, height: int, width: int, seed: int) -> Array:
    """Random ones that the encoding holds exactly. A third of the colours are grey, which any weights keep."""
    count = height * width
    noise = np.frombuffer(hashlib.shake_128(f"image/{seed}".encode()).digest(4 * count + 3 * 256), np.uint8)
    greatest = 2 ** min(encoding.depth, 8) - 1
    levels, colours = (noise[:count] & greatest).reshape(height, width), noise[count:].reshape(-1, 3).copy()
    if encoding.grey:
        return samples.from_grey(levels * (255 // greatest))
    colours[1::3] = colours[1::3, :1]
    return colours[:count].reshape(height, width, 3) if encoding.depth == 24 else np.asarray(colours[levels])


def sample_image(encoding: Operand, size: Operand, seed: Operand) -> Array:
    """The bytes of a file with random pixels. `size` is its height and width."""
    if (name := written(encoding)) not in ENCODINGS:
        raise ValueError(f"unknown encoding '{name}'. {suggest(name, ENCODINGS)}")
    height, width = integers(size)
    samples.check_size(height, width)
    data = ENCODINGS[name].write(sample_pixels(ENCODINGS[name], height, width, integer(seed)))
    return np.frombuffer(data, np.uint8).astype(np.int64)


@lru_cache(maxsize=4)
def _pixels(data: bytes) -> Array:
    try:
        return next(read(data) for signature, read in _READERS.items() if data.startswith(signature))
    except (ValueError, StopIteration):
        return np.zeros((0, 0, 3), np.uint8)


def image_pixels(stream: Operand) -> Array:
    """Rows, columns and RGB. There are none if the file is not one that the oracle reads."""
    return _pixels(tensor(stream).astype(np.uint8).tobytes()).astype(np.int64)


KERNELS: dict[str, Callable[..., Operand]] = {
    "sample_image": sample_image,
    "image_pixels": image_pixels,
    "image_size": lambda stream: as_list(image_pixels(stream).shape[:2]),
}
