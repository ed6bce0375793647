"""Where a bake's models and images come from, and where they go."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from ....runtime import assets
from ....runtime.assets.files import MAX_IMAGE_SIDE
from ....runtime.assets.images import IMAGE_SUFFIXES
from ... import Asset, Color, Range
from ...baking import BakeError, Image, Model, Result, Work, bake_node
from ...baking.model_settings import ColliderPort, JpegPort, write_settings

_Side = Annotated[int, Range(1, MAX_IMAGE_SIDE)]
_WHITE = Color(1, 1, 1, 1)


@bake_node("bake.load_model")
def load_model(file: Annotated[str, Asset(*assets.MODEL_SUFFIXES, form="model")]) -> Model:
    """A model file, as its import settings have it. It may be another bake's result."""
    return assets.load_model(file)


@bake_node("bake.load_image")
def load_image(
    file: Annotated[str, Asset(*IMAGE_SUFFIXES, form="image")],
    holds: Annotated[
        Literal["color", "data"], "Normals, heights and masks are data, and aren't read as sRGB."
    ] = "color",
) -> Image:
    """An image file, in linear RGBA. It may be another bake's result."""
    return Image.of(assets.load_image(file), holds == "color")


@bake_node("bake.fill")
def fill(
    color: Color = _WHITE,
    width: _Side = 4,
    height: _Side = 4,
    holds: Literal["color", "data"] = "color",
) -> Image:
    """An image of one linear colour."""
    if not 1 <= min(width, height) <= max(width, height) <= MAX_IMAGE_SIDE:
        raise BakeError(f"{width}x{height} is not from 1 to {MAX_IMAGE_SIDE} pixels a side")
    return Image(np.full((height, width, 4), tuple(color), np.float32), holds == "color")


@bake_node("bake.save_model")
def save_model(
    model: Model,
    file: Annotated[str, Result(".glb")],
    collider: ColliderPort = "none",
    jpeg: JpegPort = False,
) -> None:
    """Saves a model as GLB, with its materials, textures, rig, clips and levels of detail."""
    from ...baking.glb import glb_of

    Path(file).write_bytes(glb_of(model, jpeg))
    write_settings(model, Path(file), collider)


@bake_node("bake.save_image")
def save_image(
    work: Work,
    image: Image,
    file: Annotated[str, Result(".png", ".exr")],
    bits: Annotated[
        Literal["usual", "8", "16", "32"], "For each channel: 8 or 16 in PNG, 16 or 32 in EXR."
    ] = "usual",
) -> None:
    """Saves an image. PNG holds 0 to 1, and colours as sRGB. EXR holds any linear value."""
    from ...baking.image_files import exr_of, png_of

    is_png = file.lower().endswith(".png")
    depths = ("8", "16") if is_png else ("16", "32")
    if bits not in ("usual", *depths):
        raise BakeError(f"{'a PNG' if is_png else 'an EXR'} has {' or '.join(depths)} bits")
    if max(image.size) > MAX_IMAGE_SIDE:
        raise BakeError(f"the image is larger than the limit of {MAX_IMAGE_SIDE} pixels a side")
    low, high = image.pixels.min(), image.pixels.max()
    if not np.isfinite([low, high]).all():
        work.warn("some of its pixels are not finite numbers")
    elif is_png and (low < -0.01 or high > 1.01):
        work.warn(f"its values run from {low:.3g} to {high:.3g}, and are clipped. EXR keeps them")
    depth = int(depths[0] if bits == "usual" else bits)
    Path(file).write_bytes((png_of if is_png else exr_of)(image, depth))
