"""What a widget paints with."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ...maths import Color, srgb_to_linear
from ..styles import Style
from ..styles.values import CLEAR
from ..styles.values import color as read_color
from ..text import Ink
from ..text.showing import fonts, text_style
from ..widget import Rect, Widget
from .shapes import UNCLIPPED, Box, Edges, Feed, Fit, Four, Image, Line, Shadow, Shape, Text, shown

if TYPE_CHECKING:
    from ..text.paragraphs import Paragraph

Paint = Color | str
Corners = float | Sequence[float]
Area = Sequence[float]  # x, y, width and height, as a `Rect` has them

_WHITE = Color(1)


class Painter:
    """Collects one widget's shapes. Places are in units, from the widget's top left.

    A colour is a `Color`, such as one of the style's, or text as in a style: `"accent 50%"`.

    Attributes:
        style: The widget's resolved style.
        rect: Its whole box, at 0, 0.
        content: What is inside its border and padding.
    """

    def __init__(self, widget: Widget, palette: Any = None) -> None:
        self.style: Style = widget.look
        self.rect, self.content = Rect(0.0, 0.0, *widget.rect[2:]), widget.content
        self._widget, self._palette = widget, palette
        self._shapes: list[Shape] = []
        self._clip = UNCLIPPED

    def box(
        self,
        area: Area,
        color: Paint = CLEAR,
        *,
        radius: Corners = 0.0,
        border: float = 0.0,
        border_color: Paint = CLEAR,
        gradient: Paint | None = None,
        angle: float = 180.0,
        brightness: float = 1.0,
    ) -> None:
        """A box, with its border inside it. A radius of half its side, or more, makes it round."""
        fill, line = self._color(color), self._color(border_color)
        other = fill if gradient is None else self._color(gradient)
        if area[2] > 0 and area[3] > 0 and (fill.w or other.w or (border and line.w)):
            look = fill, other, angle, border, line, brightness
            self._shapes.append(Box(_edges(area), _corners(radius), *look, self._clip))

    def shadow(
        self,
        area: Area,
        color: Paint,
        blur: float,
        *,
        radius: Corners = 0.0,
        offset: tuple[float, float] = (0.0, 0.0),
    ) -> None:
        """The shadow or glow round a box. As in CSS, there is none under the box itself."""
        if area[2] > 0 and area[3] > 0 and (shade := self._color(color)).w:
            shadow = Shadow(_edges(area), _corners(radius), shade, blur, offset, self._clip)
            self._shapes.append(shadow)

    def line(self, points: Sequence[Sequence[float]], color: Paint, width: float = 2.0) -> None:
        """A line through some (x, y), with round ends and joints: a tick, an arrow, a graph."""
        ink = self._color(color)
        for a, b in itertools.pairwise(points):
            self._shapes.append(Line((a[0], a[1], b[0], b[1]), ink, width, self._clip))

    def image(
        self,
        area: Area,
        source: str | Feed,
        *,
        fit: Fit = "contain",
        tint: Paint = _WHITE,
        radius: Corners = 0.0,
        slices: Corners = 0.0,
        scale: float = 1.0,
        smooth: bool = True,
    ) -> None:
        """An image file, by its path in the project, or a `Feed`.

        With `slices` (top, right, bottom and left, in its pixels) only its middle is stretched.
        `scale` is the units to a pixel: of those edges, of tiles, and with a `fit` of `none`.
        """
        if source and area[2] > 0 and area[3] > 0:
            how = self._color(tint), fit, _corners(slices), max(scale, 1e-3), smooth
            self._shapes.append(Image(_edges(area), _corners(radius), source, *how, self._clip))

    def text(self, text: str, area: Area | None = None, color: Paint | None = None) -> None:
        """A text in the widget's style, halfway down an area or its content, and cut to fit."""
        if text:
            x, y, width, height = area or self.content
            paragraph = fonts().paragraph(text, text_style(self._widget), width, height)
            self._paragraph(paragraph, x, y + (height - paragraph.height) / 2, color)

    def _paragraph(
        self, paragraph: "Paragraph", x: float, y: float, color: Paint | None = None
    ) -> None:
        """A shaped paragraph, by its top left. It has the style's colour, unless given one."""
        style, drop = self.style, max(1.0, self.style.font_size / 16)
        fill = shown(style.color if color is None else self._color(color))
        outline = style.text_outline, shown(style.text_outline_color)
        ink = Ink(fill, *outline, shown(style.text_shadow), (0.0, drop), 1.5 * drop)
        self._shapes.append(Text(paragraph, x, y, ink, self._clip))

    @contextlib.contextmanager
    def clipped(self, area: Area, radius: Corners = 0.0) -> Iterator[None]:
        """What is painted inside the `with` shows only within a box."""
        outer, self._clip = self._clip, self._clip.within(_edges(area), _corners(radius))
        try:
            yield
        finally:
            self._clip = outer

    def brightened(self, color: Paint, brightness: float) -> Color:
        """A colour as a style's `brightness` changes it: 0 is black, and 2 white."""
        *rgb, alpha = shown(self._color(color))
        share, white = 1 - abs(brightness - 1), max(brightness - 1, 0)
        red, green, blue = (srgb_to_linear(each * share + white) for each in rgb)
        return Color(red, green, blue, alpha)

    def _color(self, paint: Paint) -> Color:
        return Color(paint) if isinstance(paint, Color) else read_color(paint, self._palette)

    def _under(self) -> None:
        """The style's own shadow, fill and border."""
        style, rect = self.style, self.rect
        if style.shadow or any(style.shadow_offset):
            how = {"radius": style.radius, "offset": style.shadow_offset}
            self.shadow(rect, style.shadow_color, style.shadow, **how)
        if style.background.w or style.border or style.gradient is not None:
            self.box(
                rect,
                style.background,
                radius=style.radius,
                border=style.border,
                border_color=style.border_color,
                gradient=style.gradient,
                angle=style.gradient_angle,
                brightness=style.brightness,
            )

    def _outline(self) -> None:
        style, (_, _, width, height) = self.style, self.rect
        if style.outline:
            out = style.outline + style.outline_gap
            radius = [max(each + out, 0.0) if each else 0.0 for each in style.radius]
            area = -out, -out, width + 2 * out, height + 2 * out
            self.box(area, radius=radius, border=style.outline, border_color=style.outline_color)


def _edges(area: Area) -> Edges:
    x, y, width, height = area
    return x, y, x + width, y + height


def _corners(given: Corners) -> Four:
    """Fewer than four repeat, as in CSS."""
    own = [max(each, 0.0) for each in given] if isinstance(given, Sequence) else [max(given, 0.0)]
    a, b, c, d = (own + own[1:2] if len(own) == 3 else own * 4)[:4]
    return a, b, c, d
