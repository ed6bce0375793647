"""Reads an MTL file's images, and packs them into the maps that a material has."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..files import Absent, Fault, find_beside, read_beside
from ..images import decode_texture
from ..model import REPEAT, Floats, TextureMap
from ..pixels import AnyPixels, as_numbers
from .statements import numbers

_CLAMP = 33071
_RELIEF = 0.01  # how far white stands above black in a height map, in widths of the image
_NAMES = "blendu|blendv|bm|boost|cc|clamp|colorspace|imfchan|mm|o|s|t|texres|type"
_VALUES = r"(?:\s+[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?!\S)){1,3}|\s+\w+(?!\S)"
# The format puts options before the name, and Maya puts some after it.
_OPTION = re.compile(rf"(?<!\S)-({_NAMES})({_VALUES})", re.IGNORECASE)


class MapLine(NamedTuple):
    """What follows a keyword such as `map_Kd`."""

    name: str
    options: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> "MapLine":
        options = {key.lower(): value.strip().lower() for key, value in _OPTION.findall(text)}
        return cls(_OPTION.sub("", text).strip().strip('"'), options)

    @property
    def strength(self) -> float:
        """How much a bump or normal map counts."""
        return numbers(self.options.get("bm", "1"), 1)[0]

    def laid(self, pixels: AnyPixels) -> TextureMap:
        """Some pixels, laid on a mesh as the options say."""
        wide, high, *_ = *numbers(self.options.get("s", "1"), 1), 1
        x, y, *_ = *numbers(self.options.get("o", "0"), 1), 0
        wrap = _CLAMP if self.options.get("clamp") == "on" else REPEAT
        # OBJ counts v from the bottom, and so do these options.
        transform = np.array([[wide, 0, x], [0, high, 1 - high - y], [0, 0, 1]], np.float32)
        return TextureMap(pixels, wrap=(wrap, wrap), transform=transform)


class Images:
    """The images of one library. Each is read once, however many materials have it."""

    def __init__(self, library: Path) -> None:
        self._library = library
        self._found: dict[str, bool] = {}
        self._read: dict[str, AnyPixels] = {}
        self._normals: dict[tuple[str, str | None], AnyPixels] = {}

    def has(self, line: MapLine) -> bool:
        """Whether its file is there."""
        if line.name not in self._found:
            try:
                self._found[line.name] = bool(find_beside(self._library, line.name))
            except Absent:
                self._found[line.name] = False
        return self._found[line.name]

    def plain(self, line: MapLine) -> TextureMap:
        """An image as it is."""
        return line.laid(self._pixels(line))

    def with_opacity(self, color: MapLine | None, opacity: MapLine) -> TextureMap:
        """A colour map, or white, with another image as its alpha."""
        if color and color.name == opacity.name and "imfchan" not in opacity.options:
            return self.plain(color)
        alpha = as_numbers(self._pixels(opacity)[..., 3])
        if "imfchan" in opacity.options or alpha.min() == 1:
            alpha = self._channel(opacity)
        base = self._pixels(color) if color else np.full((1, 1, 4), 255, np.uint8)
        pixels, alpha = _same_size(base, alpha)
        whole = pixels.dtype.kind != "f"
        pixels[..., 3] = np.rint(alpha * np.iinfo(pixels.dtype).max) if whole else alpha
        return (color or opacity).laid(pixels)

    def finish(self, roughness: MapLine | None, metallic: MapLine | None) -> TextureMap | None:
        """Roughness in green and metal in blue, as glTF has them. A missing one is white."""
        if not (first := roughness or metallic):
            return None
        white = np.ones((1, 1), np.float32)
        both = (self._channel(each) if each else white for each in (roughness, metallic))
        return first.laid(_packed(white, *_same_size(*both)))

    def normals(self, line: MapLine) -> TextureMap:
        """A normal map. Tools write those and heights under the same keywords: heights are grey."""
        key = line.name, line.options.get("imfchan")
        if key not in self._normals:
            pixels = self._pixels(line)
            red, _, blue, _ = as_numbers(pixels[::3, ::3]).mean(axis=(0, 1), dtype=np.float64)
            is_normals = blue - red > 0.15 and key[1] is None
            self._normals[key] = pixels if is_normals else _slopes(self._channel(line))
        return line.laid(self._normals[key])

    def _pixels(self, line: MapLine) -> AnyPixels:
        if line.name not in self._read:
            data = read_beside(self._library, line.name)
            self._read[line.name] = decode_texture(data, repr(line.name))
        return self._read[line.name]

    def _channel(self, line: MapLine) -> Floats:
        pixels, letter = self._pixels(line), line.options.get("imfchan", "l")
        if letter in ("r", "g", "b", "m"):
            return as_numbers(pixels[..., "rgbm".index(letter)]).clip(0, 1)
        if letter != "l":
            raise Fault(f"{line.name!r} has -imfchan {letter}. Use r, g, b, m or l")
        return as_numbers(pixels[..., :3]).mean(axis=2).clip(0, 1)


def _same_size(*images: AnyPixels) -> list[AnyPixels]:
    """Copies, stretched to the greatest height and width among them."""
    height, width = np.max([each.shape[:2] for each in images], axis=0)
    return [
        each[np.arange(height) * each.shape[0] // height].take(
            np.arange(width) * each.shape[1] // width, axis=1
        )
        for each in images
    ]


def _slopes(heights: Floats) -> AnyPixels:
    height, width = heights.shape
    left, up = ((np.roll(heights, 1, axis) - np.roll(heights, -1, axis)) / 2 for axis in (1, 0))
    x, y = left * (_RELIEF * width), -up * (_RELIEF * height)
    half = 0.5 / np.sqrt(x * x + y * y + 1)
    return _packed(0.5 + x * half, 0.5 + y * half, 0.5 + half)


def _packed(*channels: Floats) -> AnyPixels:
    pixels = np.full((*channels[-1].shape, 4), 255, np.uint8)
    for number, channel in enumerate(channels):
        pixels[..., number] = np.rint(channel * 255)
    return pixels
