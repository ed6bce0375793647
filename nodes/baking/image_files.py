"""Writes images as PNG, JPEG and EXR, with no more channels than they use."""

import io
import struct
import zlib

import numpy as np

from ...runtime.assets.pixels import AnyPixels, as_halves
from .values import Image

_COLOR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}  # PNG's, by the number of channels
_EFFORT = 3  # zlib's higher levels take much longer, for little
_JPEG_QUALITY = 92
_UP = 2  # the filter that takes each row from the one above


def png_of(image: Image, bits: int = 8) -> bytes:
    """Colours become sRGB."""
    return png_of_pixels(image.encoded(bits))


def png_of_pixels(pixels: AnyPixels) -> bytes:
    """From RGBA of 8 or 16 bits. Pillow can't write colours of 16, so those are put together."""
    from PIL import Image as Pillow

    bits = 8 * pixels.itemsize
    alpha = [3] * bool((pixels[..., 3] < 2**bits - 1).any())
    is_grey = (pixels[..., 1:3] == pixels[..., :1]).all()
    pixels = pixels[..., ([0] if is_grey else [0, 1, 2]) + alpha]
    height, width, channels = pixels.shape
    if bits == 8:
        file = io.BytesIO()
        picture = Pillow.fromarray(pixels[..., 0] if channels == 1 else pixels)
        picture.save(file, "PNG", compress_level=_EFFORT)
        return file.getvalue()
    rows = np.ascontiguousarray(pixels, ">u2").reshape(height, -1).view(np.uint8)
    filtered = np.insert(np.diff(rows, axis=0, prepend=np.uint8(0)), 0, _UP, axis=1)
    head = struct.pack(">2I5B", width, height, bits, _COLOR_TYPES[channels], 0, 0, 0)
    chunks = b"IHDR" + head, b"IDAT" + zlib.compress(filtered.tobytes(), _EFFORT), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each))
        for each in chunks
    )


def jpeg_of_pixels(pixels: AnyPixels) -> bytes:
    """From RGBA of 8 bits, whose alpha is lost."""
    from PIL import Image as Pillow

    Pillow.fromarray(pixels[..., :3]).save(file := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return file.getvalue()


def exr_of(image: Image, bits: int = 16) -> bytes:
    """In half or whole floats."""
    import OpenEXR

    pixels = np.nan_to_num(image.rgba())
    names = "RGB" if (pixels[..., 3] == 1).all() else "RGBA"
    pixels = as_halves(pixels) if bits == 16 else pixels
    channels = {name: np.ascontiguousarray(pixels[..., n]) for n, name in enumerate(names)}
    header = {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}
    OpenEXR.File(header, channels).write(file := io.BytesIO())
    return file.getvalue()
