"""Showing, hiding and tinting objects. Each passes down to their descendants."""

from typing import Annotated, Literal

from ...runtime.protocols import Looks
from .. import Color, Context, action, lerp, node
from ..ports import Seconds
from ..reaching import Path, locate, require, world_with
from .curve import Shape, ease
from .tween import EasedEnds

WHITE = Color(1)
Tint = Annotated[Color, "Multiplies the base colour. White changes nothing."]


@node("object.is_visible")
def is_visible(context: Context, object: Path = ".") -> bool:
    """Whether an object and all its ancestors are visible. One that is gone is not."""
    thing = locate(context, object)
    return thing is not None and world_with(context, Looks).style(thing, "shown")


@action("object.set_visible")
def set_visible(context: Context, visible: bool = True, object: Path = ".") -> None:
    """Shows or hides an object, with its descendants, lights and cameras. Its graphs go on."""
    if (thing := locate(context, object)) is not None:
        world_with(context, Looks).set_style(thing, "visible", visible)


@node("object.tint")
def tint_of(context: Context, object: Path = ".") -> Color:
    """An object's own tint, without its ancestors'."""
    return world_with(context, Looks).style(require(context, object), "tint")


@action("object.set_tint")
def set_tint(context: Context, tint: Tint = WHITE, object: Path = ".") -> None:
    """Tints an object and its descendants."""
    if (thing := locate(context, object)) is not None:
        world_with(context, Looks).set_style(thing, "tint", tint)


@action("tween.tint", failures=["lost"])
class TweenTint:
    """Eases an object's tint from what it is now. After `object.set_tint`, that makes a flash."""

    path: str = ""
    began: int = 0
    lasts: int = 1
    first: Color = WHITE
    last: Color = WHITE

    def start(
        self, context: Context, end: Tint = WHITE, seconds: Seconds = 1.0, object: Path = "."
    ) -> None:
        self.path, self.began, self.lasts = object, context.tick, max(1, context.ticks(seconds))
        self.last = Color(end)
        if (thing := locate(context, object)) is not None:
            self.first = world_with(context, Looks).style(thing, "tint")

    def tick(
        self, context: Context, shape: Shape = "cubic", ends: EasedEnds = "in_out"
    ) -> Literal["done", "lost"] | None:
        if (thing := locate(context, self.path)) is None:
            return "lost"
        progress = min(1.0, (context.tick - self.began) / self.lasts)
        tint = lerp(self.first, self.last, ease(progress, shape, ends))
        world_with(context, Looks).set_style(thing, "tint", tint)
        return "done" if progress == 1 else None
