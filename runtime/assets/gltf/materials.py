"""Reads a glTF material and its textures."""

import numpy as np

from ..files import Fault
from ..model import Material, Slot, TextureMap
from . import schema
from .document import Document
from .schema import pick

UV_SETS = 2  # what the specification asks of a reader


def read_material(document: Document, index: int | None) -> Material:
    """The material with an index, or the specification's default."""
    source = (
        schema.Material() if index is None else pick(document.root.materials, index, "material")
    )
    pbr, normal, occlusion = (
        source.pbr_metallic_roughness,
        source.normal_texture,
        source.occlusion_texture,
    )
    uses: dict[Slot, schema.TextureInfo | None] = {
        "base_color": pbr.base_color_texture,
        "emissive": source.emissive_texture,
        "metallic_roughness": pbr.metallic_roughness_texture,
        "normal": normal,
        "occlusion": occlusion,
    }
    strength = source.extensions.glow.emissive_strength
    return Material(
        name=source.name,
        base_color=pbr.base_color_factor,
        emissive=tuple(channel * strength for channel in source.emissive_factor),
        metallic=pbr.metallic_factor,
        roughness=pbr.roughness_factor,
        normal_scale=normal.scale if normal else 1.0,
        occlusion_strength=occlusion.strength if occlusion else 1.0,
        alpha_mode=source.alpha_mode,
        alpha_cutoff=source.alpha_cutoff,
        double_sided=source.double_sided,
        maps={slot: found for slot, use in uses.items() if use and (found := _map(document, use))},
    )


def _map(document: Document, use: schema.TextureInfo) -> TextureMap | None:
    texture = pick(document.root.textures, use.index, "texture")
    if texture.source is None:  # an optional extension supplies it
        return None
    sampler = schema.Sampler()
    if texture.sampler is not None:
        sampler = pick(document.root.samplers, texture.sampler, "sampler")
    transform = use.extensions.transform
    uv_set = use.tex_coord if transform.tex_coord is None else transform.tex_coord
    if uv_set >= UV_SETS:
        raise Fault(f"texture {use.index} uses TEXCOORD_{uv_set}. Use the first two UV sets")
    (x, y), (wide, high) = transform.offset, transform.scale
    cos, sin = np.cos(transform.rotation), np.sin(transform.rotation)
    return TextureMap(
        document.image(texture.source),
        (sampler.wrap_s, sampler.wrap_t),
        (sampler.min_filter, sampler.mag_filter),
        uv_set,
        np.array(
            [[wide * cos, high * sin, x], [-wide * sin, high * cos, y], [0, 0, 1]], np.float32
        ),
    )
