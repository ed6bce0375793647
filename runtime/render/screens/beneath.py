"""Keeps the picture under the interface, so that a menu over a still scene draws no scene."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...world import Camera, View
from ..capabilities import Quality
from ..frame import Frame
from ..images import Texture
from ..memory import KEPT
from ..stage import Stage
from ..stillness import Watch
from .showing import Shown, finished


class Beneath:
    """The last whole frame's picture, as it was before its interface."""

    def __init__(self, frame: Frame, shown: Shown) -> None:
        self._device, self._size = frame._device, frame.size
        self._node, self._picture = shown.node, shown.before
        self._images = list(frame._device.pool.images)

    @classmethod
    def of(cls, frame: Frame, screen: Texture) -> "Beneath | None":
        """None unless the interface was the last thing to be drawn."""
        shown = frame.notes.pop(Shown, None)
        return cls(frame, shown) if shown and shown.after is screen else None

    @staticmethod
    def serves(view: View) -> bool:
        """Whether the view's screens can be drawn with no scene."""
        return not any(part.painted.shows_scene for each in view.screens for part in each.parts)

    @contextlib.contextmanager
    def under(
        self, view: View, folder: Path, quality: Quality, watch: Watch
    ) -> Iterator[tuple[Frame, Texture]]:
        """A frame of just a view's screens, and its picture. `watch` is the whole frame's."""
        device, camera = self._device, (Camera(), np.eye(4, dtype=np.float32))
        own = {name: getattr(view, name) for name in ("time", "model_overrides", "screens", "era")}
        bare = View(camera, [], {}, **own)
        device.begin_frame()
        for image in self._images:  # the next whole frame will want them again
            image.users = image.users or [KEPT]
        keeper, device.keeper = device.keeper, None
        try:
            stage = Stage(device, folder, bare, self._size[0] / self._size[1])
            with contextlib.closing(stage._shelf):
                frame = Frame(device, stage, self._size, view.time, quality)
                yield frame, finished(frame, self._picture, self._node)
            seen = stage._shelf.watch
            watch.time, watch.files = view.time, watch.files | seen.files
            watch.reads_time |= seen.reads_time
            watch.is_settled &= seen.is_settled
        finally:
            device.keeper = keeper
            device.end_frame(is_whole=False)  # which spares what the last whole frame kept
