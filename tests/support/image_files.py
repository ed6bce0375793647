"""Writes the images that Pillow can't."""

import struct
import zlib

import numpy as np


def write_png16(path, pixels, clear=None):
    """From 1 to 4 channels, as the PNG specification has them, each row less the one above."""
    height, width, channels = pixels.shape
    rows = np.ascontiguousarray(pixels, ">u2").reshape(height, -1).view(np.uint8)
    filtered = np.diff(rows, axis=0, prepend=np.zeros_like(rows[:1]))
    chunks = {
        b"IHDR": struct.pack(">2I5B", width, height, 16, (0, 4, 2, 6)[channels - 1], 0, 0, 0),
        **({} if clear is None else {b"tRNS": np.array(clear, ">u2").tobytes()}),
        b"IDAT": zlib.compress(np.insert(filtered, 0, 2, axis=1).tobytes()),
        b"IEND": b"",
    }
    framed = (
        len(data).to_bytes(4) + name + data + zlib.crc32(name + data).to_bytes(4)
        for name, data in chunks.items()
    )
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
    return path


def write_exr(path, planes, **header):
    import OpenEXR

    channels = {name: np.ascontiguousarray(each) for name, each in planes.items()}
    OpenEXR.File(header, channels).write(str(path))
    return path
