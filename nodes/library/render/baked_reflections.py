"""Finds a probe's maps in a baked file, and turns them as the probe has turned."""

import logging
from typing import NamedTuple

import numpy as np
from pyglm import glm

from ....runtime.baked.probes_reflections import ProbeMaps, read_reflections
from ....runtime.render import Frame, Texture
from .light_probes import read_baked
from .probe_maps import MAPS

_log = logging.getLogger("wirework")
_TURN = """
uniform sampler2D source;
uniform mat3 turn;
uniform float side;

void main() {
    vec3 way = turn * map_direction(gl_FragCoord.xy, side);
    pixel = vec4(map_along(source, normalize(way)), 1.0);
}
"""


class BakedReflection(NamedTuple):
    """It equals an earlier one for as long as its textures would."""

    maps: ProbeMaps
    turn: tuple[float, ...]

    def upload(self, frame: Frame) -> list[Texture]:
        """An octahedral map for each roughness, in the world's axes."""
        levels, matrix = [*map(frame.upload, self.maps.levels)], glm.mat3(*self.turn)
        if matrix == glm.mat3():
            return levels

        def turned(source: Texture) -> Texture:
            uniforms = {"source": source, "side": float(source.size[0]), "turn": matrix}
            return frame.fullscreen(MAPS + _TURN, uniforms, size=source.size)

        return [*map(turned, levels)]


def baked_reflection(frame: Frame, path: str, pose: glm.mat4, file: str) -> BakedReflection | None:
    """That of the probe with a path. If the file lacks it, there is one warning."""
    maps = _maps_of(frame, path, pose, file)
    return BakedReflection(maps, _turn_since(maps, pose)) if maps else None


def _maps_of(frame: Frame, path: str, pose: glm.mat4, file: str) -> ProbeMaps | None:
    """A probe's, if the file has them. In a prefab, its path ends with the one that was baked."""
    if not (reflections := read_baked(frame, file, read_reflections)):
        return None
    own = path.split("/")

    def likeness(name: str) -> int:
        theirs = name.split("/")
        return sum(theirs[-n:] == own[-n:] for n in range(1, len(theirs) + 1))

    def warn(fault: str) -> None:
        message = f"{file}: the probe {path!r} {fault}. Bake it again"
        frame.keep((reflections, message), lambda: _log.warning("%s", message))

    name = max(reflections.probes, key=lambda each: (likeness(each), -len(each)), default="")
    if likeness(name) < max(name.count("/"), 1):  # a prefab renames its outer object
        warn("is not in it, so it is captured live")
        return None
    maps = reflections.probes[name]
    if (
        name == path
        and glm.distance(glm.vec3(pose[3]), glm.vec3(maps.matrix[:3, 3].tolist())) > 0.01
    ):
        warn("has moved since it was baked, and shows what it saw then")
    return maps


def _turn_since(maps: ProbeMaps, pose: glm.mat4) -> tuple[float, ...]:
    """From the world's axes to the baked ones, by columns. Rounded, so that it holds still."""
    left, _, right = np.linalg.svd(maps.matrix[:3, :3] @ np.linalg.pinv(np.array(pose)[:3, :3]))
    return tuple((left @ right).T.round(2).ravel().tolist())
