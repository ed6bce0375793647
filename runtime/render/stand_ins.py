"""Runs a graph that was made for a host's images on a plain picture of our own scene."""

from collections.abc import Callable
from typing import Any

from .frame import Frame
from .images import Depth, Target, Texture
from .shaders import glsl
from .signatures import inputs_of


def run_pipeline(pipeline: Callable[..., Any], frame: Frame) -> Any:
    """Calls it, with the scene's colour, depth or target for each image that it requires."""
    wanted = {
        name: each.type
        for name, each in inputs_of(pipeline).items()
        if each.is_required and each.type in (Texture, Depth, Target)
    }
    if not wanted:
        return pipeline(frame)
    maker = frame.at("inputs")
    scene = maker.target(depth=True)
    maker.fill(scene, f"#define SKY\n{glsl('stand_in')}")
    for parts in ("opaque", "blended"):
        maker.draw_models(scene, glsl("stand_in"), parts=parts)
    is_drawn_on = Target in wanted.values()
    make = {
        Texture: lambda: maker.color(scene, copy=is_drawn_on),
        Depth: lambda: maker.depth(scene, copy=is_drawn_on),
        Target: lambda: scene,
    }
    return pipeline(frame, **{name: make[kind]() for name, kind in wanted.items()})
