"""Fog volumes: a medium in a box or a ball, with a soft edge."""

from dataclasses import dataclass
from typing import Literal

from pyglm import glm

from ....runtime.render import Frame
from .media import Entry, Medium, check_count, entry_of
from .shader_files import shader_files

MAX_VOLUMES = 8
NO_VOLUME: Entry = {"volumes": glm.mat4(), "edges": (1, 1)}
VOLUMES = shader_files("fog_volumes")


@dataclass(frozen=True)
class FogVolume(Medium):
    """What a `scene.fog_volume` holds. It is centred on its object, and turned and stretched."""

    shape: Literal["box", "sphere"] = "box"
    size: tuple[float, float, float] = (2.0, 2.0, 2.0)  # from side to side, also of a sphere
    softness: float = 0.5  # the share of the way from its edge to its middle over which it fades in


def fog_volumes(frame: Frame) -> list[Entry]:
    """Those that are drawn: first what can be seen, by how near the eye its edge is."""
    stage, found = frame.stage, []
    x, y, z, w = glm.transpose(stage.view_projection)
    for placed in stage.fixtures(FogVolume):
        volume = placed.data
        outward = placed.pose * glm.scale(glm.vec3(volume.size) / 2)
        if abs(glm.determinant(outward)) > 1e-18:
            inward = glm.inverse(outward)
            nearest = outward * glm.clamp(inward * stage.eye, -1, 1)
            edge = glm.clamp(volume.softness, 1e-5, 1), volume.shape == "sphere"
            entry: Entry = entry_of(placed) | {"volumes": inward, "edges": edge}
            sides = (plane * outward for plane in (w + x, w - x, w + y, w - y, w + z))
            is_outside = any(each.w + glm.l1Norm(glm.vec3(each)) < 0 for each in sides)
            is_unseen = is_outside or entry["colors"].w == 0
            found.append((is_unseen, glm.distance(nearest, stage.eye), entry))
    found.sort(key=lambda each: each[:2])
    in_sight = sum(not is_unseen for is_unseen, *_ in found)
    check_count(frame, in_sight, MAX_VOLUMES, "scene.fog_volume are in sight", "nearest")
    return [entry for *_, entry in found[:MAX_VOLUMES]]
