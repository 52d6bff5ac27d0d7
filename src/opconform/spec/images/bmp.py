"""Windows bitmaps with a BITMAPINFOHEADER and no compression."""

import struct

import numpy as np

from opconform.adapter import Array
from opconform.spec.images import samples

SIGNATURE = b"BM"
_FILE = struct.Struct("<2sI4xI")
_INFO = struct.Struct("<IiiHHI12xI4x")
_HEADERS = _FILE.size + _INFO.size


def write(pixels: Array, depth: int, *, top_down: bool = False) -> bytes:
    height, width, _ = pixels.shape
    if depth == 24:
        table, rows = b"", pixels[..., ::-1].reshape(height, -1)
    else:
        palette, places = samples.with_palette(pixels, depth)
        table, rows = np.pad(palette[:, ::-1], [(0, 0), (0, 1)]).tobytes(), samples.packed_rows(places, depth)
    data = np.pad(rows if top_down else rows[::-1], [(0, 0), (0, -rows.shape[1] % 4)]).tobytes()
    start = _HEADERS + len(table)
    info = _INFO.pack(_INFO.size, width, -height if top_down else height, 1, depth, 0, len(table) // 4)
    return _FILE.pack(SIGNATURE, start + len(data), start) + info + table + data


def read(data: bytes) -> Array:
    if len(data) < _HEADERS:
        raise ValueError("the headers are cut short")
    _, _, start = _FILE.unpack_from(data)
    size, width, height, planes, depth, compression, colours = _INFO.unpack_from(data, _FILE.size)
    if (size, planes, compression) != (_INFO.size, 1, 0) or depth not in (1, 4, 8, 24):
        raise ValueError("another kind of bitmap")
    samples.check_size(abs(height), width)
    colours = 0 if depth == 24 else colours or 2**depth
    if start < _HEADERS + 4 * colours:
        raise ValueError("the pixels overlap the headers")
    rows = samples.byte_rows(data[start:], abs(height), -(-width * depth // 32) * 4)[:: -1 if height > 0 else 1]
    if depth == 24:
        return rows[:, : 3 * width].reshape(-1, width, 3)[..., ::-1]
    palette = samples.byte_rows(data[_HEADERS:], colours, 4)[:, 2::-1]
    return samples.from_palette(palette, samples.unpacked_rows(rows, depth, width))
