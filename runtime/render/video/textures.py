"""Keeps a texture in step with a video, for as long as draws read it."""

import math
from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...assets.versions import version_of
from ...audio.shelf import facts_or_silence
from ...materials import Sampler
from ...node_packs import asset_path
from ...video.cues import Cue
from ...world import View
from ..device import LINGER
from ..gl_device import GlDevice
from ..memory import Form, Image
from ..shelf import Shelf
from ..textures import ANISOTROPY, SRGB8_ALPHA8, WRAPS, Offered, filter_of

if TYPE_CHECKING:
    from ...video.frames import Picture

_SLACK = 1e-3  # seconds. WebM rounds its times to that
_STALE = 0.25  # seconds by which a picture is too far from its time to pass for the right one
_PATIENCE = 0.03  # and that a frame in play waits, once, rather than show such a picture
_MIPMAP_FILTERS = range(0x2700, 0x2704)
_NOTHING = np.zeros((1, 1, 4), np.uint8)


class VideoTexture:
    """One way of reading a video's present picture. Its top row is first, as a material's are."""

    def __init__(self, device: GlDevice, sampler: Sampler) -> None:
        self._device, self._sampler = device, sampler
        self._image = Image(Form((0, 0)), None)
        self._pixels: Any = None

    def write(self, pixels: Any) -> None:
        """Unless it has those already."""
        if pixels is self._pixels:
            return
        device, sampler, size = self._device, self._sampler, pixels.shape[1::-1]
        if size != self._image.form.size:
            self.release()
            encoding = SRGB8_ALPHA8 if sampler.is_color else None
            made = device.gl.texture(size, 4, internal_format=encoding)
            device.set_wrap(made, (WRAPS[sampler.wrap[0]], WRAPS[sampler.wrap[1]]))
            device.set_anisotropy(made, ANISOTROPY if sampler.filter == "anisotropic" else 1.0)
            self._image = Image(Form(size, "color8"), made)
        texture, self._pixels = self._image.gl, pixels
        texture.write(pixels)
        if filter_of(sampler)[0] in _MIPMAP_FILTERS:
            texture.build_mipmaps()
        texture.filter = filter_of(sampler)

    def release(self) -> None:
        """Frees its memory."""
        if self._image.gl:
            self._image.gl.release()


class Video:
    """One playing of one file, with its thread.

    Attributes:
        picture: The last that has come. A frame has one, however many draws read it.
    """

    def __init__(self, device: GlDevice, path: Path) -> None:
        self.facts = facts_or_silence(lambda: path)
        self.loop = self.facts.loop_start, self.facts.loop_end or self.facts.length or 1.0
        self.picture: Picture | None = None
        self._device, self._frame, self._projector = device, -1, None
        self._is_late = False
        self._textures: dict[Sampler, VideoTexture] = {}
        if self.facts.length:
            from ...video.projector import Projector

            self._projector = Projector(path)
            device.on_close.add(self._projector.close)

    def follow(self, shelf: Shelf, cue: Cue) -> None:
        """In play it takes what is ready, and has the next frame drawn if that is late."""
        device, projector = self._device, self._projector
        if projector and self._frame != device._frame:
            self._frame, loop = device._frame, self.loop if cue.loops else None
            waits = not device.loads_in_background or self._patience(cue.seconds)
            picture = projector.picture(cue.seconds + _SLACK, loop, waits=waits)
            if picture and max(picture.pixels.shape) <= device.capabilities.max_side:
                self.picture = picture
            is_exact = picture is not None and picture.shows_at(cue.seconds + _SLACK)
            self._is_late = not (is_exact or projector.has_failed)
            if self._is_late:
                device.is_behind = True
                shelf.watch.unsettle()

    def _patience(self, seconds: float) -> float:
        """As it comes into sight or leaps. A machine that can't keep up never waits again."""
        last = self.picture
        is_near = last is not None and last.begins - _STALE < seconds < last.ends + _STALE
        return 0.0 if is_near or self._is_late or self._device.is_behind else _PATIENCE

    def is_at(self, seconds: float) -> bool:
        """Whether its picture would stay as it is."""
        if self._projector is None or self._projector.has_failed:
            return True
        return self.picture is not None and self.picture.shows_at(seconds + _SLACK)

    def texture(self, sampler: Sampler) -> VideoTexture:
        """It is transparent black until a picture has come."""
        sampler = sampler._replace(path="", input="")
        if sampler not in self._textures:
            self._textures[sampler] = VideoTexture(self._device, sampler)
        self._textures[sampler].write(self.picture.pixels if self.picture else _NOTHING)
        return self._textures[sampler]

    def release(self) -> None:
        """Ends its thread, and frees its memory."""
        if self._projector:
            self._projector.close()
            self._device.on_close.discard(self._projector.close)
        for each in self._textures.values():
            each.release()


def video_for(shelf: Shelf, key: Hashable, file: str) -> Video:
    """It is another once its file has been saved again."""
    device, path = shelf.device, asset_path(shelf.folder, file)
    assert isinstance(device, GlDevice)
    shelf.watch.files[path] = version = shelf.watch.files.get(path) or version_of(path)
    return device.keep(("video", key, path, version), lambda: Video(device, path), LINGER)


def material_texture(shelf: Shelf, offered: Offered) -> VideoTexture:
    """Of a `scene.video` by its path, or of a file, which loops by the world's time."""
    name, is_file = offered.name, offered.is_video_file
    file = name if is_file else shelf.view.videos[name].file
    video = video_for(shelf, (name, is_file), file)

    def cue_in(view: View, time: float) -> Cue | None:
        if is_file:
            start, end = video.loop
            return Cue(
                file,
                start + math.fmod(time + 1e-9 - start, end - start) if time > start else time,
                True,
            )
        return view.videos.get(name)

    def stands(view: View) -> bool:
        cue = cue_in(view, view.time)
        return cue is not None and cue.file == file and video.is_at(cue.seconds)

    if cue := cue_in(shelf.view, shelf.watch.time):
        video.follow(shelf, cue)
    shelf.watch.videos[video] = stands
    return video.texture(offered.sampler)
