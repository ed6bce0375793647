"""A terrain's `sculpt` or a layer's `paint`, while it is open."""

import io
from collections.abc import Sequence
from typing import Any, NamedTuple

from PIL import Image

from ....graphs import Document
from ....runtime.assets.files import Fault
from ...image_file import ImageFile, Levels


class StrokeFile(ImageFile):
    """It is saved with a scene, and its steps are undone among that scene's own."""

    scene: Document | None = None
    edition = 0  # it rises with each change
    # See `first_strokes.py`.
    start: Levels | None = None  # what its file was made with, if that was made here
    is_undone = False  # the step that made it
    is_kept = False  # its scene has been saved since, so only undoing that step removes it
    is_cleared = False  # its file has been removed

    @property
    def content(self) -> bytes:
        """What saving would write."""
        Image.fromarray(self.pixels).save(written := io.BytesIO(), "PNG", compress_level=3)
        return written.getvalue()

    def _take(self, step: Any) -> Any:
        self.edition += 1
        return super()._take(step)

    def _adopt(self, pixels: Levels, label: str) -> None:
        if self.replace(pixels) and self.scene:
            self.scene.replace_text(self.scene.text, f"{label} {self.path.name}", Strokes([self]))

    def _pixels_in(self, content: bytes) -> Levels:
        from ....runtime.terrain.images import decode_levels

        if (levels := decode_levels(content, self.path.suffix.lower())).dtype.kind != "u":
            raise Fault("a brush needs a grey image of 8 or 16 bits. Save it as one")
        return levels


class Strokes(NamedTuple):
    """The link of a document's step that is also one step in each of some images."""

    files: Sequence[StrokeFile]
    made: Sequence[StrokeFile] = ()  # those that the step is the first to name

    def travel(self, *, is_undo: bool) -> None:
        """Takes the images along with the document."""
        for file in self.files:
            file.undo() if is_undo else file.redo()
        for file in self.made:
            file.is_undone = is_undo
