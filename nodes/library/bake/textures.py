"""Nodes that render materials to images, and make images into textures for the GPU."""

import math
import os
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from ....runtime.assets import block_encoding, dds, mipmaps
from ....runtime.assets.files import MAX_IMAGE_SIDE, Fault
from ....runtime.assets.images import IMAGE_SUFFIXES
from ....runtime.assets.model import Floats
from ....runtime.assets.settings import Compression, Content
from ....runtime.materials import MaterialGraph
from ... import Asset, Color, Range, Unit, Vec3
from ...baking import BakeError, Image, Model, Result, Work, bake_node
from ...baking.textures import rendering
from ...baking.textures.outputs import InputValue, Output, reading_of, showing
from ...baking.textures.values import CompressedTexture, MipChain

Side = Annotated[int, Range(1, MAX_IMAGE_SIDE), Unit("px")]
OtherSide = Annotated[int, Range(0, MAX_IMAGE_SIDE), Unit("px")]
Name = Annotated[str, "Of the material's input."]
Holds = Annotated[
    Literal["auto", "mask", "normal"], "`mask` keeps the share that shows; `normal`, the length."
]
Cutoff = Annotated[float, Range(0, 1), "Of a mask: the least alpha that shows."]
Channel = Literal["red", "green", "blue", "alpha"]
From = Annotated[Channel, "Which of that image's channels."]

NO_INPUTS: list[InputValue] = []
_CHANNELS = "red", "green", "blue", "alpha"
_BLACK = Color(0, 0, 0, 1)
_KEPT_CHANNELS = {"bc1": 3, "bc4": 1, "bc5": 2}


class Compressed(NamedTuple):
    """A texture, and how well it came through."""

    texture: CompressedTexture
    psnr: Annotated[float, Unit("dB"), "Of its largest level, in the channels that it keeps."]


@bake_node("bake.render_material")
def render_material(
    work: Work,
    material: Annotated[str, Asset(".graph.toml")],
    output: Annotated[Output, "`normal` is a normal map; `orm`, glTF's three in one."] = "color",
    model: Annotated[Model | None, "It is laid over its UVs. With none, over a square."] = None,
    inputs: list[InputValue] = NO_INPUTS,
    width: Side = 1024,
    height: Annotated[OtherSide, "0 is as much as the width."] = 0,
    samples: Annotated[int, Range(1, 8), "Along each side of a texel."] = 2,
    square: Annotated[Literal["wall", "floor"], "With no model: facing +Z, or up."] = "wall",
    span: Annotated[float, Range(0.001), Unit("m"), "The side of that square."] = 1.0,
    only: Annotated[str, "The name of one of the model's materials, to leave out the rest."] = "",
    uv_set: Annotated[int, Range(0, 1)] = 0,
    padding: Annotated[int, Range(0, 64), Unit("px"), "How far islands grow."] = 4,
    time: Annotated[float, Unit("s"), "For a material that moves."] = 0.0,
) -> Image:
    """One output of a material graph, with no light on it."""
    graph = work.load(material)
    if not issubclass(graph, MaterialGraph):
        raise BakeError(f"{Path(material).name} isn't a material. Name a graph of that kind")
    if graph.surface_nodes is MaterialGraph.surface_nodes:
        raise BakeError(f"{graph.SOURCE} is a fragment. Wire it into a material's outputs")
    if model is None:
        model, only = rendering.square(span, is_floor=square == "floor"), ""
    return rendering.rendered(
        work,
        showing(graph, output, inputs),
        reading_of(output),
        rendering.sitting(model, only, uv_set),
        size=(width, height or width),
        samples=samples,
        uv_set=uv_set,
        padding=padding,
        time=time,
    )


@bake_node("bake.number_input")
def number_input(name: Name, value: float = 0.0) -> InputValue:
    """A number for a material that is rendered. A switch takes 0 or 1."""
    return InputValue(name, [value])


@bake_node("bake.vector_input")
def vector_input(name: Name, value: Vec3) -> InputValue:
    """A vector for a material that is rendered."""
    return InputValue(name, list(value))


@bake_node("bake.color_input")
def color_input(name: Name, value: Color = _BLACK) -> InputValue:
    """A colour for a material that is rendered."""
    return InputValue(name, list(value))


@bake_node("bake.texture_input")
def texture_input(
    work: Work, name: Name, file: Annotated[str, Asset(*IMAGE_SUFFIXES)]
) -> InputValue:
    """An image file for a material that is rendered."""
    return InputValue(name, [], Path(os.path.relpath(work.root / file, work.root)).as_posix())


@bake_node("bake.pack_channels")
def pack_channels(
    red: Image | None = None,
    green: Image | None = None,
    blue: Image | None = None,
    alpha: Image | None = None,
    red_from: From = "red",
    green_from: From = "green",
    blue_from: From = "blue",
    alpha_from: Annotated[Channel, "Of a grey image with no alpha, any is its grey."] = "alpha",
    blank: Annotated[Color, "For the channels that have no image."] = _BLACK,
    is_color: Annotated[bool, "Whether it is saved as sRGB. If not, it is data."] = False,
) -> Image:
    """One image of a channel from each of several, at the size of the largest."""
    images, picks = (red, green, blue, alpha), (red_from, green_from, blue_from, alpha_from)
    if not (sizes := [each.size for each in images if each]):
        raise BakeError("no channel has an image. Wire one to `red`, `green`, `blue` or `alpha`")
    width, height = map(max, zip(*sizes, strict=True))
    pixels = np.full((height, width, 4), tuple(blank), np.float32)
    for place, (image, pick) in enumerate(zip(images, picks, strict=True)):
        if image:
            plane = mipmaps.resized(_plane(image, pick), (width, height), "data")
            pixels[..., place] = plane[..., 0]
    return Image(pixels, is_color)


@bake_node("bake.channel")
def channel(image: Image, channel: Channel = "red", invert: bool = False) -> Image:
    """One channel, as grey data. Inverted, gloss becomes roughness."""
    plane = _plane(image, channel)
    return Image(1 - plane if invert else plane, is_color=False)


@bake_node("bake.resize")
def resize(
    image: Image,
    width: Side = 512,
    height: Annotated[OtherSide, "0 keeps its shape."] = 0,
    content: Holds = "auto",
    cutoff: Cutoff = 0.5,
) -> Image:
    """Shrinks or enlarges an image, in linear light."""
    height = height or max(1, round(width * image.size[1] / image.size[0]))
    if height > MAX_IMAGE_SIDE:
        raise BakeError(f"it would be {height} pixels tall, and the limit is {MAX_IMAGE_SIDE}")
    pixels = _filterable(image, content)
    resized = mipmaps.resized(pixels, (width, height), _content(image, content), cutoff)
    return Image(resized, image.is_color)


@bake_node("bake.mip_chain")
def mip_chain(
    image: Image,
    content: Holds = "auto",
    cutoff: Cutoff = 0.5,
    levels: Annotated[int, Range(0, 14), "At most. 0 goes down to one texel."] = 0,
) -> MipChain:
    """An image and its halvings, which are averaged in linear light."""
    holds = _content(image, content)
    chain = mipmaps.mip_chain(_filterable(image, content), holds, cutoff)[: levels or None]
    return MipChain(tuple(Image(e, image.is_color).rgba() for e in chain), holds, image.is_color)


@bake_node("bake.compress")
def compress(
    work: Work,
    mips: MipChain,
    format: Annotated[Compression, "`auto` is BC7, `small` BC1 or BC3; for normals, BC5."] = "auto",
    effort: Annotated[block_encoding.Effort, "How long BC7 searches."] = "basic",
) -> Compressed:
    """Compresses each level into blocks that the GPU reads as they are."""
    if mips.levels[0].max() > 1.01 or mips.levels[0].min() < -0.01:
        work.warn("it has values outside 0 to 1, which are clipped. An EXR would keep them")
    levels = [block_encoding.as_bytes(each, is_color=mips.is_color) for each in mips.levels]
    has_alpha = block_encoding.has_alpha(levels[0])
    chosen = block_encoding.format_for(format, mips.content, has_alpha=has_alpha)
    if has_alpha and chosen in _KEPT_CHANNELS:
        work.warn(f"{chosen.upper()} drops its alpha. BC3 or BC7 would keep it")
    try:
        blocks = block_encoding.compressed(levels, chosen, effort, work.map)
    except Fault as fault:
        raise BakeError(str(fault)) from None
    kept = np.s_[..., : _KEPT_CHANNELS.get(chosen, 3 + has_alpha)]
    error = np.square(blocks.decoded()[kept] - levels[0][kept].astype(np.float32)).mean()
    psnr = 10 * math.log10(255**2 / max(float(error), 1e-5))
    return Compressed(CompressedTexture(dds.write_dds(blocks, is_color=mips.is_color)), psnr)


@bake_node("bake.save_texture")
def save_texture(texture: CompressedTexture, file: Annotated[str, Result(".dds")]) -> None:
    """Saves a DDS file, which can be named wherever an image can."""
    Path(file).write_bytes(texture.file.tobytes())


def _plane(image: Image, channel: str) -> Floats:
    place = _CHANNELS.index(channel)
    return image.pixels if image.pixels.shape[2] == 1 else image.rgba()[..., place : place + 1]


def _content(image: Image, content: Any) -> Content:
    return content if content != "auto" else "color" if image.is_color else "data"


def _filterable(image: Image, content: str) -> Floats:
    count = image.pixels.shape[2]
    if content == "normal" and (image.is_color or count < 3):
        raise BakeError("a normal map is data of three channels. Load it as data, not as a colour")
    return image.rgba() if count == 2 and image.is_color else image.pixels
