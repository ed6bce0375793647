"""Makes a stage of a compiled scene, as that stands before its first tick."""

import functools
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np

from ....runtime.assets import Model, load_image, load_model
from ....runtime.assets.model import Floats, Viewpoint
from ....runtime.blueprints import Blueprint, Scene
from ....runtime.errors import WireworkError
from ....runtime.node_packs import asset_path
from ....runtime.sky.weather import Weather, lights_of
from ....runtime.terrain.terrain import Terrain
from ....runtime.world import GameObject, Light, World
from ....runtime.world.looks import SHADOW
from ...library.render.probes import Probe
from .dressing import dressed, terrain_model
from .environments import Environment
from .stages import ProbeSpot, Prop, Stage

# The systems whose parts move or reshape their parent. Those of `bodies` differ among themselves.
_MOVERS = "animation", "masses", "modifiers", "water"
_WHITE = np.full((1, 1, 4), 255, np.uint8)


def stage_of_scene(
    scene: Scene,
    folder: Path,
    leave_out: Collection[str] = (),
    keep: Collection[str] = (),
    later: Collection[Path] = (),
) -> Stage:
    """What shows and stays still, in the order of the objects' paths. Raises `WireworkError`.

    `leave_out` and `keep` hold paths and tags. Each goes for all below its objects too. The files
    in `later` are made from this stage, so it takes such an image as white, and omits such a model.
    """
    world = _world_of(scene, folder)
    matrices, shown = world.matrices(), world.shown()

    @functools.cache
    def model_at(path: str) -> Model | None:
        return None if (file := asset_path(folder, path)) in later else load_model(file)

    @functools.cache
    def image_at(path: str) -> Any:
        return _WHITE if (file := asset_path(folder, path)) in later else load_image(file)

    wearing: Callable[..., Model] = functools.cache(functools.partial(dressed, image_at=image_at))
    props: list[Prop] = []
    lights: list[tuple[str, Light, Floats]] = []
    probes: list[ProbeSpot] = []
    for thing in sorted(_still(world, leave_out, keep), key=lambda each: each.path):
        row, path, fixture = thing.index, thing.path, thing.fixture
        if not shown[row]:
            continue
        matrix = matrices[row].copy()
        land = terrain_model(fixture, image_at) if isinstance(fixture, Terrain) else None
        if plain := model_at(thing.model) if thing.model else land:
            overrides, tint = world._finish_list[world._finishes[row]], world._tints[row].tolist()
            model = wearing(plain, overrides, tuple(tint))
            props.append(Prop(path, model, matrix, thing.model or "", SHADOW in thing.effects))
            lights += [(path, light, matrix @ own) for light, own in model.lights]
        if row in world.lights:
            lights.append((path, world.lights[row], matrix))
        if isinstance(fixture, Probe):
            probes.append(ProbeSpot(path, matrix, fixture.resolution, fixture.near))
    for row, fixture in world.fixtures.items():
        if isinstance(fixture, Weather) and shown[row]:
            lights += [(world.objects[row].path, *each) for each in lights_of(fixture.at(0))]
            break
    lenses = sorted(world.cameras.items(), key=lambda each: not shown[each[0]])
    lamps = [each for each in lights if each[1].kind != "ambient"]
    return Stage(
        tuple(props),
        tuple((light, matrix) for _, light, matrix in lamps),
        tuple(Viewpoint(world.objects[n].path, lens, matrices[n].copy()) for n, lens in lenses),
        _ambience([light for _, light, _ in lights if light.kind == "ambient"]),
        light_paths=tuple(path for path, *_ in lamps),
        probes=tuple(probes),
        tags=_tags_over(props, world),
    )


def _tags_over(props: list[Prop], world: World) -> dict[str, tuple[str, ...]]:
    found: dict[str, set[str]] = {}
    for prop in props:
        thing = world.find(prop.path)
        while thing is not None:
            for tag in thing.tags:
                found.setdefault(tag, set()).add(thing.path)
            thing = thing.parent
    return {tag: tuple(sorted(found[tag])) for tag in sorted(found)}


def _world_of(scene: Scene, folder: Path) -> World:
    blueprint: Any = Blueprint(scene)
    for thing in blueprint.terrains:
        thing.fixture.lay(thing, folder)
    for thing in blueprint.footings:
        thing.part.lay(thing)
    return blueprint.world


def _still(world: World, leave_out: Collection[str], keep: Collection[str]) -> list[GameObject]:
    names = {name for thing in world.objects for name in (thing.path, *thing.tags)}
    if unknown := [name for name in (*leave_out, *keep) if name not in names]:
        raise WireworkError(f"the scene has no object with the path or the tag {unknown[0]!r}")
    still: list[GameObject] = []
    pending = [(thing, True, False) for thing in world.objects if thing.parent is None]
    while pending:
        thing, is_in, is_kept = pending.pop()
        own = {thing.path, *thing.tags}
        if not own.isdisjoint(leave_out):
            is_in = is_kept = False
        elif is_kept or not own.isdisjoint(keep):
            is_in = is_kept = True
        elif any(_moves_parent(each.part) for each in thing.children):
            is_in = False
        still += [thing] * is_in
        pending += [(each, is_in, is_kept) for each in thing.children]
    return still


def _moves_parent(part: Any) -> bool:
    if part is None or part.SYSTEM != "bodies":
        return part is not None and part.SYSTEM in _MOVERS
    from ....runtime.physics.rigid.parts import BodyPart, CharacterPart

    is_free = isinstance(part, BodyPart) and part.motion != "fixed"
    return is_free or isinstance(part, CharacterPart)


def _ambience(lights: list[Light]) -> Environment:
    halves = (np.multiply([each.color, each.ground], each.intensity) for each in lights)
    sky, ground = ((r, g, b) for r, g, b in sum(halves, np.zeros((2, 3))).tolist())
    return Environment(sky, ground)
