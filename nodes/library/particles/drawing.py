"""The pass that draws particles' sprites."""

from pathlib import Path
from typing import Annotated

from ....runtime.render import Frame, Target
from ... import InPlace, node
from ...lighting import Environment, PointShadow, SpotShadow, SunShadow, lighting

SHADER = Path(__file__).with_name("sprites.glsl").read_text("utf-8")


@node("render.sprites")
def sprites(
    frame: Frame,
    target: Annotated[Target, InPlace("transparent")],
    shadow: Annotated[SunShadow | None, "The first sun's shadows."] = None,
    spot_shadow: SpotShadow | None = None,
    point_shadow: PointShadow | None = None,
    environment: Environment | None = None,
) -> Target:
    """Steps the particle graphs that are in sight, and draws their sprites, farthest first."""
    from ....runtime.particles.showing import Emission
    from ....runtime.render.particles.sprites import batches_of, draw_sprites

    stage = frame.stage
    seen = [e.data for e in stage.fixtures(Emission) if stage.sees_box(*e.data.box)]
    if not (batches := batches_of([pair for each in seen for pair in each.sprites], stage.view)):
        return target
    maps = {"shadow": shadow, "spot_shadow": spot_shadow, "point_shadow": point_shadow}
    is_soft = bool(target._depth) and any(each.is_soft for each in batches)
    behind = {"behind": frame.depth(target, copy=True) if is_soft else None, "is_soft": is_soft}
    for batch in batches:
        shader, uniforms = lighting(
            frame,
            batch.macros + SHADER,
            **maps if batch.is_lit else {},  # pyright: ignore[reportArgumentType]
            environment=environment if batch.is_lit else None,
            hooks=target.hooks,
        )
        draw_sprites(frame, target, batch, shader, uniforms | behind)
    return target
