"""Orders the lights of a frame, and lays them out for shaders."""

import itertools
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ..assets.model import Floats
from ..world import Light
from ..world.view import Posed
from .framing import Lights
from .models import GpuModel
from .posing import carried

MAX_LIGHTS = 128  # in the block of stage.glsl
MAX_ALL_LIGHTS = 16_384
_SUN, _AMBIENT = 0, 3
_KINDS = {"sun": _SUN, "point": 1, "spot": 2, "ambient": _AMBIENT}
# The `Light` struct of stage.glsl.
RECORD = np.dtype(
    [
        ("position", "f4", 3),
        ("kind", "f4"),
        ("direction", "f4", 3),
        ("range", "f4"),
        ("color", "f4", 3),
        ("cos_edge", "f4"),
        ("cos_core", "f4"),
        ("padding", "f4", 3),
    ]
)
Records = NDArray[np.void]


class PlacedLight(NamedTuple):
    """A light in the world."""

    light: Light
    position: glm.vec3
    direction: glm.vec3


class Arranged(NamedTuple):
    """The lights of one frame, in the order that shaders see them."""

    first: list[PlacedLight]  # as many as the block holds
    records: Records
    sky: Floats
    ground: Floats


def lights_of_models(
    models: Mapping[str, tuple[GpuModel, Floats]], poses: Mapping[str, Posed], eye: glm.vec3
) -> Lights:
    """The lights of each model's instances, less those that have no chance to be chosen."""
    lights: Lights = []
    for path, (model, matrices) in models.items():
        if model.lights:
            resting, joints = [e for _, e in model.lights], model.rig.lights if model.rig else {}
            own = carried(resting, joints, len(matrices), poses.get(path))
            offsets = matrices[:, :3] @ own[..., 3].swapaxes(1, 2) - np.array(eye)[:, None]
            is_lamp = [light.kind != "sun" for light, _ in model.lights]
            ranks = np.linalg.norm(offsets, axis=1) * is_lamp
            chosen = np.argsort(ranks, axis=None, kind="stable")[:MAX_ALL_LIGHTS]
            instances, numbers = np.divmod(chosen, len(resting))
            kinds = np.array([light for light, _ in model.lights], object)[numbers]
            lights += zip(
                kinds, matrices[instances] @ own[instances % len(own), numbers], strict=True
            )
    return lights


def arranged(placed: Lights, eye: glm.vec3, view_projection: glm.mat4) -> Arranged:
    """Suns, then lamps by their distance from the eye. There must be at least one light.

    If the block can't hold them all, those that reach the picture come before the others.
    """
    lights, poses = zip(*placed, strict=True)
    records = _records(lights, np.array(poses, np.float32))
    kinds = records["kind"]
    is_behind = np.zeros(len(records), bool)
    if len(records) > MAX_LIGHTS:
        x, y, _, w = np.array(view_projection.to_list()).T
        sides = np.array([w + x, w - x, w + y, w - y, w])
        inside = records["position"] @ sides[:, :3].T + sides[:, 3]
        reach = np.minimum(records["range"], 1e18)[:, None] * np.linalg.norm(sides[:, :3], axis=1)
        is_behind = (inside < -reach).any(axis=1)
    distances = np.linalg.norm(records["position"] - np.array(eye), axis=1)
    is_lamp = kinds != _SUN
    order = np.lexsort((distances * is_lamp, is_behind & is_lamp, is_lamp))
    order = order[kinds[order] != _AMBIENT][:MAX_ALL_LIGHTS]

    ambient = [lights[index] for index in np.flatnonzero(kinds == _AMBIENT).tolist()]
    sky = records["color"][kinds == _AMBIENT].sum(axis=0)
    ground = sum((np.multiply(each.ground, each.intensity) for each in ambient), np.zeros(3))
    records = records[order]
    first = map(
        PlacedLight,
        map(lights.__getitem__, order[:MAX_LIGHTS].tolist()),
        map(glm.vec3, records["position"][:MAX_LIGHTS].tolist()),
        map(glm.vec3, records["direction"][:MAX_LIGHTS].tolist()),
    )
    return Arranged(list(first), records, sky, ground.astype(np.float32))


def _records(lights: Sequence[Light], poses: Floats) -> Records:
    def column(name: str) -> NDArray[np.float64]:
        return np.array(list(map(attrgetter(name), lights)), float)  # None gives NaN

    records = np.zeros(len(lights), RECORD)
    records["position"] = poses[:, :3, 3]
    back = poses[:, :3, 2].astype(float)
    back[~back.any(axis=1), 2] = 1  # of one that is scaled to nothing
    records["direction"] = -back / np.linalg.norm(back, axis=1, keepdims=True)
    records["kind"] = list(map(_KINDS.__getitem__, map(attrgetter("kind"), lights)))
    records["range"] = column("range")
    channels = itertools.chain.from_iterable(map(attrgetter("color"), lights))
    records["color"] = np.fromiter(channels, float).reshape(-1, 3) * column("intensity")[:, None]
    angle, inner = column("angle"), column("inner_angle")
    inner = np.where(np.isnan(inner), 0.8 * angle, np.minimum(inner, angle))
    records["cos_edge"], records["cos_core"] = np.cos(np.radians([angle, inner]))
    return records
