"""What painting gives, and a `View` carries. It is frozen, and in units, so it suits any size."""

import functools
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from ...maths import Color, linear_to_srgb
from ..text import Ink

if TYPE_CHECKING:
    from ...render import Frame, Size, Texture
    from ..text.paragraphs import Paragraph

Fit = Literal["contain", "cover", "stretch", "none", "tile"]
Four = tuple[float, float, float, float]
Edges = Four  # left, top, right, bottom

FAR = 1e6
EVERYWHERE: Edges = -FAR, -FAR, FAR, FAR
SQUARE: Four = 0.0, 0.0, 0.0, 0.0


def shown(color: Color) -> Four:
    """A colour in sRGB, in which screens are blended."""
    return _encoded(color.x, color.y, color.z, color.w)


@functools.lru_cache(1024)
def _encoded(*linear: float) -> Four:
    *rgb, alpha = (min(each, 1.0) if each > 0 else 0.0 for each in linear)
    red, green, blue = map(linear_to_srgb, rgb)
    return red, green, blue, alpha


class Feed(Protocol):
    """A picture that changes by itself, such as a video's. Make it frozen data.

    Its frame may have no scene, unless its class has `SHOWS_SCENE = True`.
    """

    def picture(self, frame: "Frame", size: "Size") -> "tuple[Texture | None, Hashable]":
        """The picture now, and a stamp that is another whenever the picture is.

        It is asked in each drawn frame in which it can be seen, with its box's size in pixels.
        The picture is as a pass's: linear, multiplied by its alpha, bottom row first. Read
        `frame.time`, or call `frame.unsettled()`, to have the next frame drawn.
        """
        ...


class Clip(NamedTuple):
    """Nothing shows outside `edges`, nor past the corners of the innermost rounded box."""

    edges: Edges = EVERYWHERE
    rounded: Edges = EVERYWHERE
    radius: Four = SQUARE

    def within(self, edges: Edges, radius: Four = SQUARE) -> "Clip":
        """What is in both this and a box."""
        old = self.edges
        both = (*map(max, old[:2], edges[:2]), *map(min, old[2:], edges[2:]))
        corners = (edges, radius) if any(radius) else self[1:]
        return Clip((both[0], both[1], both[2], both[3]), *corners)


UNCLIPPED = Clip()


class Box(NamedTuple):
    edges: Edges
    radius: Four
    color: Color
    gradient: Color
    angle: float
    border: float
    border_color: Color
    brightness: float
    clip: Clip


class Shadow(NamedTuple):
    edges: Edges  # of what casts it, under which it doesn't show
    radius: Four
    color: Color
    blur: float
    offset: tuple[float, float]
    clip: Clip


class Line(NamedTuple):
    ends: Four
    color: Color
    width: float
    clip: Clip


class Image(NamedTuple):
    edges: Edges
    radius: Four
    source: "str | Feed"
    tint: Color
    fit: Fit
    slices: Four  # top, right, bottom and left, in the image's pixels
    scale: float  # units to one of those pixels
    is_smooth: bool
    clip: Clip


class Text(NamedTuple):
    paragraph: "Paragraph"
    x: float
    y: float
    ink: Ink  # in sRGB
    clip: Clip


Shape = Box | Shadow | Line | Image | Text


@dataclass(frozen=True, eq=False)
class Painted:
    """One widget's shapes, from its own top left. It lasts until the widget changes."""

    shapes: tuple[Shape, ...]

    @functools.cached_property
    def shows_scene(self) -> bool:
        """Whether any of its feeds needs the frame's scene."""
        images = (each for each in self.shapes if isinstance(each, Image))
        return any(getattr(each.source, "SHOWS_SCENE", False) for each in images)


class Placed(NamedTuple):
    """Where those are, so that moving, scrolling and fading paint nothing again."""

    painted: Painted
    x: float
    y: float
    opacity: float
    clip: Clip


@dataclass(frozen=True, eq=False)
class Painting:
    """One screen, back to front. While the screen stays as it is, this is the same object."""

    size: tuple[float, float]
    parts: tuple[Placed, ...]
