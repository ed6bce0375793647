"""The image files of screens on the GPU: small ones in one atlas, and large ones on their own."""

import logging
import math
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...assets import AssetError, load_image
from ...assets.pixels import as_numbers, to_srgb
from ...assets.versions import version_of
from ...ui.text.atlas import Atlas, FullError
from ..frame import Frame
from ..images import Texture
from ..memory import Form
from .quads import Source

if TYPE_CHECKING:
    from PIL import Image

GLYPHS, ATLAS = 0, 1  # the slots that every draw has
_SMALL, _FIRST_SIDE, _LARGEST_SIDE = 512, 1024, 4096
_SPARE_PIXELS = 1 << 23
_STEP = math.sqrt(2)  # an image is shrunk by powers of this, and a linear filter does the rest


class AtlasTexture:
    """Follows an atlas, and uploads only what is new in it."""

    def __init__(self) -> None:
        self._atlas: Atlas | None = None
        self._texture: Texture | None = None

    def of(self, frame: Frame, atlas: Atlas | None) -> Texture | None:
        """Its texture, brought up to date."""
        if atlas is not self._atlas:
            self._atlas = atlas
            self._texture = atlas and Texture(frame._lend(Form((atlas.side, atlas.side), "color8")))
        if atlas and self._texture:
            for region, data in atlas.take_changes():
                self._texture._image.gl.write(data, region)
        return self._texture


class Pictures:
    """Each file is uploaded at about the size at which it shows, so it never glitters.

    Attributes:
        restarts: How often the atlas has had to start again, which moves every image.
        textures: Of those that are in no atlas, by their slots.
    """

    def __init__(self) -> None:
        self.atlas: Atlas | None = None
        self.restarts = 0
        self.textures: dict[int, Texture] = {}
        self._files: dict[str, tuple[Path, str, Image.Image | None]] = {}
        self._sources: dict[tuple[str, int, int], Source] = {}
        self._last_slot = ATLAS
        self._is_fresh = True  # it holds only what this frame has asked for

    def new_slot(self) -> int:
        """A number for a texture, which is never given again."""
        self._last_slot += 1
        return self._last_slot

    def follow(self, frame: Frame, names: Collection[str]) -> bool:
        """Says whether any of some files has been saved, and so must be asked for again."""
        self._is_fresh, has_changed = self.atlas is None, False
        for name in self._files.keys() & names:
            path, version, last = self._files[name]
            frame.stage._shelf.watch.files[path] = now = version_of(path)
            if now != version:
                self._forget(name)
                self._files[name], has_changed = (path, now, _decoded(frame, path) or last), True
        return has_changed

    def size_of(self, frame: Frame, name: str) -> tuple[int, int] | None:
        """None if the file can't be read, which has been reported."""
        if name not in self._files:
            path = frame.path(name)
            frame.stage._shelf.watch.files[path] = version = version_of(path)
            self._files[name] = path, version, _decoded(frame, path)
        image = self._files[name][2]
        return image and image.size

    def source(self, frame: Frame, name: str, zoom: tuple[float, float]) -> Source:
        """One that has a size, for so many pixels to each of its own, across and down."""
        from PIL import Image

        across, down = (max(math.floor(-math.log(each, _STEP) + 1e-6), 0) for each in zoom)
        if (key := (name, across, down)) not in self._sources:
            image = self._files[name][2]
            assert image
            size = math.ceil(image.width / _STEP**across), math.ceil(image.height / _STEP**down)
            pixels = np.asarray(image.resize(size, Image.Resampling.HAMMING))
            slot, left, top = self._uploaded(frame, pixels)
            self._sources[key] = Source(
                slot, image.size, (left, top, left + size[0], top + size[1])
            )
        return self._sources[key]

    def keep_only(self, names: Collection[str], slots: Iterable[int]) -> None:
        """Lets go of the textures that no longer show, and of all but the latest such files."""
        used = {ATLAS, *slots}
        self.textures = {slot: each for slot, each in self.textures.items() if slot in used}
        self._sources = {key: each for key, each in self._sources.items() if each.slot in used}
        spare = 0
        for name, (_, _, image) in reversed(list(self._files.items())):
            if image and name not in names:
                spare += image.width * image.height
                if spare > _SPARE_PIXELS:
                    self._forget(name)

    def _forget(self, name: str) -> None:
        del self._files[name]
        self._sources = {key: each for key, each in self._sources.items() if key[0] != name}

    def _uploaded(self, frame: Frame, pixels: Any) -> tuple[int, int, int]:
        height, width, _ = pixels.shape
        largest = min(_LARGEST_SIDE, frame.device.max_side)
        while max(width, height) <= _SMALL:
            self.atlas = self.atlas or Atlas(_FIRST_SIDE)
            try:
                return ATLAS, *self.atlas.add(pixels)
            except FullError:
                side = self.atlas.side * (2 if self._is_fresh else 1)
                if side > largest:
                    break
                self.atlas, self._is_fresh = Atlas(side), True
                self.restarts += 1
                self._sources = {k: e for k, e in self._sources.items() if e.slot != ATLAS}
        texture = Texture(frame._lend(Form((width, height), "color8")))
        frame._device.write_image(texture._image, [pixels])
        self.textures[slot := self.new_slot()] = texture
        return slot, 0, 0


def _decoded(frame: Frame, path: Path) -> "Image.Image | None":
    """In sRGB, multiplied by its alpha."""
    from PIL import Image

    try:
        pixels: Any = load_image(path)
        if max(pixels.shape[:2]) > (most := frame.device.max_side):
            raise AssetError(f"{path}: this device shows images of up to {most} pixels a side")
    except AssetError as error:
        logging.getLogger("wirework").warning("%s. The screen goes on without it", error)
        return None
    if pixels.dtype != np.uint8:
        shares = np.clip(as_numbers(pixels), 0, 1)
        if pixels.dtype.kind == "f":
            shares[..., :3] = to_srgb(shares[..., :3])
        pixels = np.rint(shares * 255).astype(np.uint8)
    return Image.fromarray(pixels).convert("RGBa")
