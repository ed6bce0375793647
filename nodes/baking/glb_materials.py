"""Writes materials and their textures into a glTF document."""

import functools
import math

import numpy as np

from ...runtime.assets.model import Material, Slot, TextureMap
from .glb_document import Document, Entry
from .image_files import jpeg_of_pixels, png_of_pixels
from .values import Image

_COLORS = "base_color", "emissive"


class Materials:
    """Each material and each image is written once."""

    def __init__(self, document: Document, jpeg: bool) -> None:
        self._document, self._jpeg = document, jpeg
        self.number = functools.cache(self._add)
        self._images: dict[tuple[int, bool, bool], int] = {}

    def _add(self, material: Material) -> int:
        document = self._document
        uses = {slot: self._use(slot, each) for slot, each in material.maps.items()}
        if "normal" in uses:
            uses["normal"]["scale"] = material.normal_scale
        if "occlusion" in uses:
            uses["occlusion"]["strength"] = material.occlusion_strength
        pbr: Entry = {
            "baseColorFactor": np.clip([*material.base_color, 1.0][:4], 0, 1).tolist(),
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        }
        strength = max(1.0, *material.emissive)
        entry: Entry = {
            **({"name": material.name} if material.name else {}),
            "pbrMetallicRoughness": pbr,
            "emissiveFactor": [each / strength for each in material.emissive[:3]],
            "alphaMode": material.alpha_mode,
            **({"alphaCutoff": material.alpha_cutoff} if material.alpha_mode == "MASK" else {}),
            "doubleSided": material.double_sided,
        }
        for slot, use in uses.items():
            first, _, second = slot.partition("_")
            (pbr if second else entry)[f"{first}{second.title()}Texture"] = use
        if material.unlit:
            entry |= document.extension("KHR_materials_unlit", {})
        elif strength > 1:
            glow = {"emissiveStrength": strength}
            entry |= document.extension("KHR_materials_emissive_strength", glow)
        return document.add("materials", entry)

    def _use(self, slot: Slot, texture: TextureMap) -> Entry:
        document = self._document
        keys = "wrapS", "wrapT", "minFilter", "magFilter"
        sampler: Entry = dict(zip(keys, (*texture.wrap, *texture.filter), strict=True))
        both = {"sampler": document.add("samplers", sampler), "source": self._image(slot, texture)}
        use: Entry = {"index": document.add("textures", both), "texCoord": texture.uv_set}
        if not np.array_equal(texture.transform, np.eye(3)):
            (a, b, x), (c, d, y), _ = texture.transform.tolist()
            angle = math.atan2(-c, a) if a or c else math.atan2(b, d)
            scale = [math.hypot(a, c), b * math.sin(angle) + d * math.cos(angle)]
            placed = {"offset": [x, y], "rotation": angle, "scale": scale}
            use |= document.extension("KHR_texture_transform", placed)
        return use

    def _image(self, slot: Slot, texture: TextureMap) -> int:
        """Whole numbers are kept as they are. Floats are linear, so a colour's become sRGB."""
        pixels = texture.pixels
        needs_curve = pixels.dtype.kind == "f" and slot in _COLORS
        is_lossy = self._jpeg and slot in _COLORS and pixels.dtype == np.uint8
        if (key := (id(pixels), needs_curve, is_lossy)) not in self._images:
            is_whole = pixels.dtype.kind == "u"
            pixels = pixels if is_whole else Image.of(pixels, needs_curve).encoded(16)
            is_jpeg = is_lossy and pixels[..., 3].min() == 255
            kind, encode = ("jpeg", jpeg_of_pixels) if is_jpeg else ("png", png_of_pixels)
            entry = {"bufferView": self._document.view(encode(pixels)), "mimeType": f"image/{kind}"}
            self._images[key] = self._document.add("images", entry)
        return self._images[key]
