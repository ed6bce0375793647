"""Decides what stays on the GPU, and at what size. Nothing is allocated until there is room."""

import math
from collections.abc import Callable, Iterable, Iterator

from ..gl_device import GlDevice
from ..textures import GpuTexture
from .files import File, ModelFile
from .forgetting import forget


class Room:
    """`held` has the files that are on the GPU, or on their way there."""

    def __init__(self, device: GlDevice) -> None:
        self.budget = math.inf
        self.held: dict[File, None] = {}
        self.evictions = 0
        self._device = device

    @property
    def bytes(self) -> int:
        """What all that it holds takes."""
        return bytes_of(self.held)

    def clear(self, may_go: Callable[[File], bool]) -> None:
        """Evicts the lowest in priority, and of those the farthest, until the rest fit."""
        if self.bytes <= self.budget:
            return
        for file in sorted(filter(may_go, self.held), key=lambda e: (e.priority, -e.distance)):
            self.evict(file)
            if self.bytes <= self.budget:
                return

    def squeeze(self) -> bool:
        """Plans to halve the largest texture, until all fit. Returns whether any had to."""
        excess, textures = self.bytes - self.budget, textures_of(self.held)
        was_over = excess > 0
        while excess > 0 and (textures := [e for e in textures if e.halvings < e.source.most]):
            largest = max(textures, key=lambda each: each.bytes)
            excess -= largest.bytes
            largest.halvings += 1
            excess += largest.bytes
        return was_over

    def grow(self, used: Iterable[File], may_go: Callable[[File], bool]) -> None:
        """Plans to double some files' smallest textures, while they fit beside what must stay."""
        if not (shrunk := [each for each in textures_of(used) if each.halvings]):
            return
        free = self.budget - bytes_of(each for each in self.held if not may_go(each))
        while shrunk:
            smallest = min(shrunk, key=lambda each: each.bytes)
            more = smallest.source.bytes_at(smallest.halvings - 1) - smallest.bytes
            if more <= free:
                smallest.halvings -= 1
            if more > free or not smallest.halvings:
                shrunk.remove(smallest)
            free -= more if more <= free else 0
        self.clear(may_go)

    def upload(self, piece: float) -> Iterator[int]:
        """Gives each texture its planned size, shrinking first. It yields the bytes as they go."""
        while stale := [each for each in textures_of(self.held) if not each.is_as_planned]:
            yield from min(stale, key=lambda each: each.bytes - each.bytes_now).upload(piece)

    def evict(self, file: File) -> None:
        """With all that was made from it."""
        self.evictions += file.state == "resident"
        del self.held[file]
        if isinstance(file, ModelFile) and file.model:
            forget(self._device, file.model)
        file.release()
        file.state = "evicted"


def textures_of(files: Iterable[File]) -> list[GpuTexture]:
    """Each once."""
    return list(dict.fromkeys(texture for each in files for texture in each.textures))


def bytes_of(files: Iterable[File]) -> int:
    """With each shared texture counted once."""
    files = list(files)
    return sum(e.mesh_bytes for e in files) + sum(e.bytes for e in textures_of(files))
