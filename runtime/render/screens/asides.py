"""What a viewport needs of the renderer: a stage of its own, and to know when a scene is still."""

import contextlib
import copy
from collections.abc import Hashable, Iterator

from ...assets.model import Floats
from ...world import Camera, View
from ..frame import Frame
from ..memory import Size
from ..stage import Stage
from ..stillness import Stillness


@contextlib.contextmanager
def aside(
    frame: Frame, models: dict[str, Floats], lens: Camera, pose: Floats, size: Size
) -> Iterator[Frame]:
    """A frame that has just some models, lit as a studio would. No budget or step applies to it."""
    device, overrides = frame._device, frame.stage._view.model_overrides
    view = View((lens, pose), [], models, model_overrides=overrides)
    other, keeper, device.keeper = copy.copy(frame), device.keeper, None
    try:
        other.stage = stage = Stage(device, frame.stage._folder, view, size[0] / size[1])
        other.size, other.notes = size, {}
        stage.nesting, stage._size, stage._key = 1, size, "aside"
        with contextlib.closing(stage._shelf):
            yield other
    finally:
        device.keeper = keeper
        frame.stage._share()


class StillScene:
    """Tells whether another camera would see what it last saw."""

    def __init__(self) -> None:
        self._stillness = Stillness()

    def is_unchanged(self, frame: Frame, *settings: Hashable) -> bool:
        """If it isn't, call `note` once the picture has been taken."""
        pipeline = frame.pipeline
        is_same = self._stillness.is_unchanged(_scene_of(frame), pipeline, frame.quality, settings)
        if is_same and (last := self._stillness._last):  # this frame depends on what that did
            watch = frame.stage._shelf.watch
            watch.reads_time |= last.watch.reads_time
            watch.files |= last.watch.files
        return is_same

    def note(self, frame: Frame) -> None:
        """Of the picture that has just been taken."""
        self._stillness.note(_scene_of(frame), frame.stage._shelf.watch)


def _scene_of(frame: Frame) -> View:
    """A copy of the view whose time can be read without the frame depending on that."""
    fields = {name: each for name, each in vars(frame.stage._view).items() if name[0] != "_"}
    return View(**fields)
