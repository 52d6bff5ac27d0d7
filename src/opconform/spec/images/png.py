"""PNG with up to 8 bits a sample: every colour type and filter, interlaced or not."""

import struct
import zlib
from collections.abc import Iterator

import numpy as np

from opconform.adapter import Array
from opconform.spec.images import samples

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GREY, RGB, PALETTE, GREY_ALPHA, RGB_ALPHA = 0, 2, 3, 4, 6
_CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGB_ALPHA: 4}
_HEADER = struct.Struct(">IIBBBBB")
# The first row and column of each pass, and its steps.
_ADAM7 = ((0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1))
# Any other chunk, such as a gamma or a transparent colour, may change what a reader gives.
_READ_CHUNKS = {b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tEXt", b"pHYs", b"tIME"}
_FILTERS = 5
_BLOCK = 1_000


def _passes(image: Array, interlaced: bool) -> list[Array]:
    """Views of the image."""
    views = [image[top::down, left::across] for top, left, down, across in _ADAM7] if interlaced else [image]
    return [view for view in views if view.size]


def _predicted(kind: int, left: int, above: int, corner: int) -> int:
    if kind == 4:  # Paeth's
        return min((left, above, corner), key=lambda neighbour: abs(left + above - corner - neighbour))
    return (0, left, above, (left + above) // 2)[kind]


def _filtered(rows: Array, step: int) -> Iterator[bytes]:
    """The filters take turns, and the first row has one that reads the missing row above it."""
    above = [0] * (step + rows.shape[1])
    for place, row in enumerate(rows.tolist()):
        kind, own = (4 - place) % _FILTERS, [0] * step + row
        neighbours = zip(row, own, above[step:], above, strict=False)
        yield bytes([kind, *((value - _predicted(kind, *around)) % 256 for value, *around in neighbours)])
        above = own


def _unfiltered(rows: Array, step: int) -> Array:
    restored = [[0] * (step + rows.shape[1] - 1)]
    for kind, *row in rows.tolist():
        if kind >= _FILTERS:
            raise ValueError("an unknown filter")
        own, above = [0] * step, restored[-1]
        for place, value in enumerate(row):
            own.append((value + _predicted(kind, own[place], above[place + step], above[place])) % 256)
        restored.append(own)
    return np.array(restored, np.uint8)[1:, step:]


def _stored(data: bytes) -> bytes:
    """A zlib stream that is not compressed, since libraries compress differently and a case's bytes must not vary."""
    blocks = [data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK)]
    framed = (
        struct.pack("<BHH", place == len(blocks), len(block), len(block) ^ 0xFFFF) + block
        for place, block in enumerate(blocks, 1)
    )
    return b"\x78\x01" + b"".join(framed) + zlib.adler32(data).to_bytes(4, "big")


def _chunk(name: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4, "big") + name + body + zlib.crc32(name + body).to_bytes(4, "big")


def write(pixels: Array, colour: int, depth: int = 8, *, interlaced: bool = False) -> bytes:
    height, width, _ = pixels.shape
    chunks = [(b"IHDR", _HEADER.pack(width, height, depth, colour, 0, 0, interlaced))]
    image = pixels if colour in (RGB, RGB_ALPHA) else pixels[..., :1] >> (8 - depth)
    if colour == PALETTE:
        palette, places = samples.with_palette(pixels, depth)
        image = places[..., None]
        chunks.append((b"PLTE", palette.tobytes()))
    elif colour in (GREY_ALPHA, RGB_ALPHA):
        image = np.pad(image, [(0, 0), (0, 0), (0, 1)], constant_values=255)
    packed = [samples.packed_rows(view.reshape(len(view), -1), depth) for view in _passes(image, interlaced)]
    stream = _stored(b"".join(row for rows in packed for row in _filtered(rows, _CHANNELS[colour])))
    half = len(stream) // 2  # a reader must join the chunks
    chunks += [(b"IDAT", stream[:half]), (b"IDAT", stream[half:]), (b"IEND", b"")]
    return SIGNATURE + b"".join(_chunk(name, body) for name, body in chunks)


def _chunks(data: bytes) -> dict[bytes, bytes]:
    bodies: dict[bytes, bytes] = {}
    start = len(SIGNATURE)
    while b"IEND" not in bodies:
        name, length = data[start + 4 : start + 8], int.from_bytes(data[start : start + 4], "big")
        body = data[start + 8 : start + 8 + length]
        if name not in _READ_CHUNKS or not data.startswith(_chunk(name, body), start):
            raise ValueError("a chunk is damaged, or is not read here")
        bodies[name], start = bodies.get(name, b"") + body, start + 12 + length
    if next(iter(bodies)) != b"IHDR" or len(bodies[b"IHDR"]) != _HEADER.size:
        raise ValueError("there is no header")
    return bodies


def read(data: bytes) -> Array:
    chunks = _chunks(data)
    width, height, depth, colour, compression, filtering, interlacing = _HEADER.unpack(chunks[b"IHDR"])
    depths = (1, 2, 4, 8) if colour in (GREY, PALETTE) else (8,)
    if colour not in _CHANNELS or depth not in depths or compression or filtering or interlacing > 1:
        raise ValueError("another kind of PNG")
    samples.check_size(height, width)
    image = np.zeros((height, width, _CHANNELS[colour]), np.uint8)
    try:
        stream = zlib.decompressobj().decompress(chunks.get(b"IDAT", b""), 2 * image.size + 8 * height)
    except zlib.error as error:
        raise ValueError(str(error)) from None
    for view in _passes(image, interlacing == 1):
        rows = samples.byte_rows(stream, len(view), 1 + -(-view[0].size * depth // 8))
        unfiltered, stream = _unfiltered(rows, _CHANNELS[colour]), stream[rows.size :]
        view[...] = samples.unpacked_rows(unfiltered, depth, view[0].size).reshape(view.shape)
    if colour in (GREY_ALPHA, RGB_ALPHA) and (image[..., -1] < 255).any():
        raise ValueError("a reader may drop transparency, or blend it with a background")
    if colour == PALETTE:
        return samples.from_palette(np.frombuffer(chunks.get(b"PLTE", b""), np.uint8).reshape(-1, 3), image[..., 0])
    return image[..., :3] if colour in (RGB, RGB_ALPHA) else samples.from_grey(image[..., 0] * (255 // (2**depth - 1)))
