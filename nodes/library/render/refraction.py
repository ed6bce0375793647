"""Glass and water that bend, tint and blur what is behind them."""

import math
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pyglm import glm

from ....runtime.render import Frame, Objects, State, Target
from ....runtime.world import Fixture
from ... import InPlace, Range, node
from ...lighting import Environment, SunShadow, lighting
from .shader_files import shader_files
from .sights import turn_of

SHADER = shader_files("refraction")


@dataclass(frozen=True)
class Glass:
    """What a `scene.glass` holds."""

    index: float = 1.5
    shape: Literal["pane", "ball"] = "pane"
    thickness: float | None = None
    tint: tuple[float, float, float] = (1, 1, 1)
    tint_depth: float = 1.0
    roughness: float = 0.0


@node("render.refraction")
def refraction(
    frame: Frame,
    target: Annotated[Target, InPlace("air")],
    shadow: Annotated[SunShadow | None, "The first sun's shadows."] = None,
    environment: Environment | None = None,
    layers: Annotated[int, Range(1, 16), "So many of the nearest show the glass behind them."] = 4,
) -> Target:
    """Draws the object of each `scene.glass`, farthest first. Put it after the sky and the fog."""
    stage = frame.stage
    found = [each for each in stage.fixtures(Glass) if stage.sees(_objects(each))]
    if not found:
        return target
    found.sort(key=lambda each: (stage.view * each.pose[3]).z)
    shader, uniforms = lighting(
        frame, SHADER, shadow=shadow, environment=environment, hooks=target.hooks
    )
    uniforms["to_picture"] = stage.view_projection
    uniforms["ahead"] = -glm.vec3(glm.inverse(stage.view)[2])
    uniforms["behind_depth"] = frame.depth(target, copy=True, nearest=True)
    for number, each in enumerate(found):
        if number == 0 or len(found) - number < layers:
            uniforms["behind"] = frame.color(target, copy=True)
        own, state = uniforms | _uniforms(frame, each), State("alpha", "write")
        frame.draw_models(target, shader, own, parts="all", objects=_objects(each), state=state)
    return target


def _objects(glass: Fixture[Glass]) -> Objects:
    return Objects(tag=glass.family_tag)


def _uniforms(frame: Frame, fixture: Fixture[Glass]) -> dict[str, Any]:
    glass = fixture.data
    if (thickness := glass.thickness) is None:
        low, high = frame.stage.bounds(turn_of(fixture.pose), objects=_objects(fixture))
        thickness = min(high - low)
    absorption = (-math.log(min(max(each, 1e-6), 1)) / glass.tint_depth for each in glass.tint)
    return {
        "index": max(glass.index, 1.0),
        "is_ball": glass.shape == "ball",
        "thickness": thickness,
        "absorption": tuple(absorption),
        "roughness": glass.roughness,
    }
