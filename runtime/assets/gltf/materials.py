"""Reads a glTF material and its textures."""

import numpy as np

from ..files import Fault
from ..model import Material, Slot, TextureMap
from . import schema
from .container import TEXTURE_ADVICE
from .document import Document
from .schema import pick

BRIGHTEST = 65504.0  # what a pixel of 16-bit floats holds


def read_material(document: Document, index: int | None, with_images: bool = True) -> Material:
    """The material with an index, or the specification's default."""
    source, sets = _source(document, index), uv_sets(document, index)
    pbr, normal, occlusion = (
        source.pbr_metallic_roughness,
        source.normal_texture,
        source.occlusion_texture,
    )
    unlit = source.extensions.unlit is not None
    strength = 0 if unlit else source.extensions.glow.emissive_strength
    uses = _uses(source) if with_images else {}
    maps: dict[Slot, TextureMap] = {
        slot: found for slot, use in uses.items() if (found := _map(document, use, sets))
    }
    return Material(
        name=source.name or _numbered(document, index),
        base_color=pbr.base_color_factor,
        emissive=tuple(min(channel * strength, BRIGHTEST) for channel in source.emissive_factor),
        metallic=min(max(pbr.metallic_factor, 0), 1),
        roughness=min(max(pbr.roughness_factor, 0), 1),
        normal_scale=normal.scale if normal else 1.0,
        occlusion_strength=min(max(occlusion.strength, 0), 1) if occlusion else 1.0,
        alpha_mode=source.alpha_mode,
        alpha_cutoff=source.alpha_cutoff,
        double_sided=source.double_sided,
        unlit=unlit,
        maps=maps,
    )


def uv_sets(document: Document, index: int | None) -> list[int]:
    """Which of the file's UV sets become the first and second of a mesh in this material."""
    used = sorted({_uv_set(use) for use in _uses(_source(document, index)).values()})
    if len(used) > 2:
        raise Fault(f"material {index} uses {len(used)} UV sets. Use two at most")
    return used if used and used[-1] > 1 else [0, 1]


def _numbered(document: Document, index: int | None) -> str:
    """A name for a material that has none, so that scenes and settings can choose it."""
    if index is None:
        return ""
    name, taken = "material", {"material", *(each.name for each in document.root.materials)}
    while name in taken:
        name += f"_{index + 1}"
    return name


def _source(document: Document, index: int | None) -> schema.Material:
    return schema.Material() if index is None else pick(document.root.materials, index, "material")


def _uses(source: schema.Material) -> dict[Slot, schema.TextureInfo]:
    pbr = source.pbr_metallic_roughness
    uses: dict[Slot, schema.TextureInfo | None] = {"base_color": pbr.base_color_texture}
    if source.extensions.unlit is None:  # or the rest is only for readers that lack the extension
        uses["emissive"] = source.emissive_texture
        uses["metallic_roughness"] = pbr.metallic_roughness_texture
        uses["normal"] = source.normal_texture
        uses["occlusion"] = source.occlusion_texture
    return {slot: use for slot, use in uses.items() if use}


def _uv_set(use: schema.TextureInfo) -> int:
    override = use.extensions.transform.tex_coord
    return use.tex_coord if override is None else override


def _map(document: Document, use: schema.TextureInfo, sets: list[int]) -> TextureMap | None:
    texture = pick(document.root.textures, use.index, "texture")
    image = texture.extensions.webp.source if texture.source is None else texture.source
    if image is None and texture.extensions.basis.source is not None:
        raise Fault(f"texture {use.index} can't be decoded. {TEXTURE_ADVICE}")
    if image is None:  # an optional extension supplies it
        return None
    sampler = schema.Sampler()
    if texture.sampler is not None:
        sampler = pick(document.root.samplers, texture.sampler, "sampler")
    transform = use.extensions.transform
    (x, y), (wide, high) = transform.offset, transform.scale
    cos, sin = np.cos(transform.rotation), np.sin(transform.rotation)
    return TextureMap(
        document.image(image),
        (sampler.wrap_s, sampler.wrap_t),
        (sampler.min_filter, sampler.mag_filter),
        sets.index(_uv_set(use)),
        np.array(
            [[wide * cos, high * sin, x], [-wide * sin, high * cos, y], [0, 0, 1]], np.float32
        ),
    )
