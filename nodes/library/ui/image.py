"""A picture from a file, on a screen."""

from typing import Annotated

from ....runtime.assets.images import IMAGE_SUFFIXES
from ... import Asset, Color, Range
from ...widgets import Fit, Painter, Sizes, Widget, widget
from ._choosing import Choice, chosen


@widget("ui.image", children=True)
class Image(Widget):
    """Shows a picture, which is as large as its pixels unless its style gives it a size.

    With children it is their background, and takes their size. Give a frame's art `slices`, so
    that its corners keep their shape.
    """

    file: Annotated[str, Asset(*IMAGE_SUFFIXES, form="image"), Sizes, "The picture."] = ""
    choices: Annotated[list[str], Asset(*IMAGE_SUFFIXES, form="image"), "Other pictures."] = []  # noqa: RUF012
    choice: Choice = ""
    fit: Annotated[Fit, "How it fills a box of another shape. Slices stretch or `tile`."] = (
        "contain"
    )
    tint: Annotated[Color, "Multiplies its colours."] = Color(1)
    slices: Annotated[
        list[float], "The pixels at its top, right, bottom and left that are edges, or one for all."
    ] = []  # noqa: RUF012
    scale: Annotated[float, Range(0.01, 100), Sizes, "Units to a pixel. 0.5 suits HiDPI art."] = 1.0
    smooth: Annotated[bool, "Pixel art stays sharp with this off."] = True

    @property
    def showing(self) -> str:
        """The path of the picture."""
        return chosen(self.choice, self.choices, self.file)

    def measure(self, width: float | None) -> tuple[float, float]:
        look = self.look
        if not self.showing or (look.width is not None and look.height is not None):
            return 0.0, 0.0
        if (pixels := self.measure_image(self.showing)) is None:
            return 0.0, 0.0
        (across, down), zoom = pixels, max(self.scale, 0.0)
        if isinstance(look.height, float):
            padding = (each for each in look.padding[::2] if isinstance(each, float))
            zoom = max(look.height - sum(padding) - 2 * look.border, 0) / down
        elif width is not None:
            zoom = min(zoom, width / across) if look.width is None else width / across
        return across * zoom, down * zoom

    def paint(self, painter: Painter) -> None:
        area = painter.rect if self.children else painter.content
        inset = max(area[:2])
        painter.image(
            area,
            self.showing,
            fit=self.fit,
            tint=self.tint,
            radius=[max(each - inset, 0.0) for each in painter.style.radius],
            slices=self.slices or 0.0,
            scale=self.scale,
            smooth=self.smooth,
        )

    def reading(self) -> str:
        return self.showing
