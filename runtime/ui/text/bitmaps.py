# pyright: reportAttributeAccessIssue=false
"""Draws one glyph, its outline or its shadow, unhinted, at a size in pixels."""

import io
import math
from typing import Any, NamedTuple

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from .faces import EM, Face

Pixels = NDArray[np.uint8]
_MOST_EMS = 16  # across one glyph, of which only a damaged font has more


class Bitmap(NamedTuple):
    """Rows from the top, and where the top left is from the glyph's origin, with y down."""

    pixels: Pixels  # coverage alone, or RGBA with premultiplied alpha
    left: int
    top: int


def draw_glyph(face: Face, glyph: int, size: float, shift: float) -> Bitmap | None:
    """It is moved right by a part of a pixel. A space has no bitmap."""
    box = face.font.get_glyph_extents(glyph)
    if not box or not 0 < max(abs(box.width), abs(box.height)) <= _MOST_EMS * EM:
        return None
    scale = size / EM
    if face.traits.has_color:
        face.font.ppem = (math.ceil(size),) * 2  # which picks among a glyph's pictures
        png = face.font.get_glyph_color_png(glyph)
        png, face.font.ppem = png and png.data, (0, 0)
        if png:
            return _from_png(png, box, scale)
    has_layers = face.traits.has_color and _has_layers(face.font.face, glyph)
    raster = hb.RasterPaint() if has_layers else hb.RasterDraw()
    raster.transform = scale, 0, 0, scale, shift, 0
    if has_layers:
        raster.foreground = hb.Color(255, 255, 255, 255)
        raster.set_glyph_extents(box)
        raster.paint_glyph(face.font, glyph)
    else:
        raster.draw_glyph(face.font, glyph)
    image = raster.render()
    if image is None or not image.extents.width or not image.extents.height:
        return None
    x, y, width, height, stride = image.extents
    rows = np.frombuffer(image.buffer, np.uint8).reshape(height, stride)[::-1]
    if has_layers:
        return Bitmap(
            rows[:, : width * 4].reshape(height, width, 4)[..., [2, 1, 0, 3]], x, -y - height
        )
    return Bitmap(rows[:, :width], x, -y - height)


def _has_layers(face: Any, glyph: int) -> bool:
    return bool(face.glyph_has_color_paint(glyph) or face.get_glyph_color_layers(glyph))


def _from_png(png: bytes, box: Any, scale: float) -> Bitmap | None:
    size = max(round(box.width * scale), 1), max(round(-box.height * scale), 1)
    try:
        image = Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA").convert("RGBa")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    pixels = np.asarray(image.resize(size, Image.Resampling.BILINEAR))
    return Bitmap(pixels, round(box.x_bearing * scale), -round(box.y_bearing * scale))


def spread(bitmap: Bitmap, outline: float, blur: float) -> Bitmap:
    """Its coverage, grown by a round pen and then blurred, each by so many pixels."""
    coverage = bitmap.pixels[..., 3] if bitmap.pixels.ndim == 3 else bitmap.pixels
    reach, margin = math.ceil(outline), math.ceil(blur * 1.5)
    height, width = coverage.shape
    grown = np.zeros((height + 2 * reach, width + 2 * reach), np.uint8)
    for y, x in np.ndindex(2 * reach + 1, 2 * reach + 1):
        strength = min(outline + 1 - math.hypot(x - reach, y - reach), 1.0)
        if strength > 0:
            part = grown[y : y + height, x : x + width]
            stamp = coverage if strength == 1 else (coverage * strength).astype(np.uint8)
            np.maximum(part, stamp, out=part)
    if margin:
        image = Image.fromarray(np.pad(grown, margin))
        grown = np.asarray(image.filter(ImageFilter.GaussianBlur(blur / 2)))
    return Bitmap(grown, bitmap.left - reach - margin, bitmap.top - reach - margin)
