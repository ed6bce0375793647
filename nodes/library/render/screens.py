"""The pass that draws the game's interface."""

from typing import Annotated

from ....runtime.render import Frame, Texture, redraws
from ... import node


@node("render.screens")
def screens(
    frame: Frame,
    color: Texture,
    embedded: Annotated[bool, "Whether it draws while its graph is inside another, too."] = True,
) -> Texture:
    """Draws the screens that are showing, at the picture's own size.

    It goes after the tone map and anti-aliasing. Later passes change the interface too. A pipeline
    without it gets the interface last of all.
    """
    return frame.with_screens(color) if embedded or "/" not in frame.name else color


@node("render.viewports")
@redraws
def viewports(frame: Frame) -> bool:
    """Lends the pipeline's passes to each `ui.viewport` that shows a camera, and says if it can."""
    return frame.pipeline is not None
