"""Nodes that make and change the stage that light is baked in. See docs/ray-tracing.md."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np

from ....runtime.assets.hdr import load_panorama
from ....runtime.assets.images import IMAGE_SUFFIXES
from ....runtime.assets.model import Part, Viewpoint
from ....runtime.maths import facing, triple
from ....runtime.world import Camera, World
from ... import Asset, Color, Range, Unit, Vec3
from ...baking import BakeError, Model, Work, bake_node
from ...baking.stage import Environment, Glass, Stage, stage_of_model
from ...baking.stage.scenes import stage_of_scene
from ...baking.stage.stages import ASIDE
from ..scene import EYE, NO_TAGS, ORIGIN, WHITE

Named = Annotated[str, "Its name in the model's file."]


@bake_node("bake.scene")
def scene(
    work: Work,
    file: Annotated[str, Asset(".scene.toml")],
    leave_out: Annotated[list[str], "Paths and tags of objects that logic moves."] = NO_TAGS,
    keep: Annotated[list[str], "Those of objects to take as still, though they move."] = NO_TAGS,
) -> Stage:
    """All that stays still in a scene, with its materials, lights, sky and cameras."""
    return stage_of_scene(work.load(file), work.root, leave_out, keep, work.later)


@bake_node("bake.stage")
def stage(model: Model) -> Stage:
    """One model alone, lit only by its own lights and glowing surfaces."""
    return stage_of_model(model)


@bake_node("bake.environment", ignores=ASIDE)
def environment(
    stage: Stage,
    file: Annotated[
        str, Asset(*IMAGE_SUFFIXES, form="sky"), "A panorama. With none, the colours alone."
    ] = "",
    color: Annotated[Color, "Of the sky. It multiplies a panorama."] = WHITE,
    ground: Annotated[Color | None, "With no panorama: from below, if not the sky's."] = None,
    intensity: Annotated[float, Range(0)] = 1.0,
    rotation: Annotated[float, Unit("°"), "Anticlockwise, seen from above."] = 0.0,
) -> Stage:
    """Puts light from all round in place of a stage's ambient light."""
    sky, below = (
        triple(color * intensity),
        triple((color if ground is None else ground) * intensity),
    )
    if not file:
        return replace(stage, environment=Environment(sky, below))
    panorama = load_panorama(Path(file)) * np.array(sky, np.float32)
    return replace(stage, environment=Environment(panorama=panorama, turn=rotation / 360))


@bake_node("bake.glass", ignores=ASIDE)
def glass(
    stage: Stage,
    material: Named,
    index: Annotated[float, Range(1, 4), "Of refraction: water 1.33, diamond 2.42."] = 1.5,
    tint: Annotated[Color, "What is left of white light that has gone in and out."] = WHITE,
) -> Stage:
    """Marks a material as solid glass. A picture bends light in it, and other bakes ignore it."""
    _require(stage, material)
    marked = _finished(stage, material, alpha_mode="OPAQUE", unlit=False)
    return replace(marked, glass={**stage.glass, material: Glass(index, triple(tint))})


@bake_node("bake.mirror", ignores=ASIDE)
def mirror(stage: Stage, material: Named) -> Stage:
    """Makes a material a perfect mirror of its own colour: wholly metallic, and not rough."""
    _require(stage, material)
    return _finished(stage, material, metallic=1.0, roughness=0.0)


@bake_node("bake.camera", ignores=ASIDE)
def camera(
    stage: Stage,
    position: Annotated[Vec3, Unit("m")] = EYE,
    look_at: Annotated[Vec3, Unit("m")] = ORIGIN,
    fov: Annotated[float, Range(1, 179), Unit("°"), "The vertical field of view."] = 50.0,
) -> Stage:
    """Gives a stage a camera, which comes before any that it has."""
    thing = World().add("camera")
    thing.position, thing.rotation = position, facing(position - look_at)
    matrix = np.array(thing.matrix().to_list(), np.float32).T
    return replace(stage, cameras=(Viewpoint("", Camera(fov, near=1e-6), matrix), *stage.cameras))


def _require(stage: Stage, material: str) -> None:
    names = {part.material.name for prop in stage.props for part in prop.model.parts}
    if material not in names:
        known = ", ".join(map(repr, sorted(names))) or "none"
        raise BakeError(f"the stage has no material {material!r}. It has {known}")


def _finished(stage: Stage, material: str, **changes: object) -> Stage:
    def changed(part: Part) -> Part:
        if part.material.name != material:
            return part
        maps = {k: each for k, each in part.material.maps.items() if k != "metallic_roughness"}
        return replace(part, material=replace(part.material, maps=maps, **changes))

    props = (replace(each, model=each.model.with_each_part(changed)) for each in stage.props)
    return replace(stage, props=tuple(props))
