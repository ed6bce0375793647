"""What a scene says of its sounds and its listeners."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from .playbacks import Sound


@dataclass(frozen=True)
class Emitter:
    """A `scene.sound`. Its cone points along its object's +Z."""

    SYSTEM: ClassVar[str] = "sounds"

    sound: Sound
    files: tuple[str, ...]  # of which each playing takes one
    volume: float = 1.0
    pitch: float = 1.0
    pitch_variation: float = 0.0
    start: float = 0.0
    random_start: bool = False
    fade: float = 0.0
    autoplay: bool = True
    waits: bool = False  # it starts paused, as a video that shows its first picture does

    @cached_property
    def checksum(self) -> int:
        """Of what it must start again for, after an edit."""
        told = self.files, self.sound.loop, self.sound.holds, self.start, self.autoplay
        return zlib.crc32(ascii(told).encode())


@dataclass(frozen=True)
class Ears:
    """A `scene.listener`."""

    SYSTEM: ClassVar[str] = "sounds"

    faces_as_camera: bool = True
