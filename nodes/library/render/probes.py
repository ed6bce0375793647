"""Environment probes: pictures of what is round a place, which the lit surfaces there reflect."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

from pyglm import glm

from ....runtime.render import Frame, Quality, Texture, redraws
from ....runtime.world import Fixture
from ... import node
from ...lighting import LightingHook, baked_reflection, hook_all
from .probe_maps import atlas_of, captured
from .shader_files import shader_files
from .sights import Shutter, turn_of

MAX_PROBES = 8  # as in probes.glsl
_HOOK = shader_files("probe_maps", "probes")


@dataclass(frozen=True, eq=False)
class Probe:
    """What a `scene.probe` holds. It is captured again when it is replaced, even by its like."""

    shape: Literal["box", "sphere"] = "box"
    size: tuple[float, float, float] = (10, 10, 10)
    fade: float = 1.0
    parallax: bool = True
    intensity: float = 1.0
    diffuse: float = 0.0
    rate: float | None = 0.0
    resolution: int = 128
    near: float = 0.05
    quality: Quality = "high"
    baked: str = ""  # a file of maps, which it uses in place of a capture


@dataclass
class _Capture(Shutter):
    levels: list[Texture] = field(default_factory=list[Texture])


@dataclass
class _Shown:
    rows: list[list[Texture]] = field(default_factory=list[list[Texture]])
    atlas: Texture | None = None


@node("render.probes")
@redraws
def probes(frame: Frame) -> Texture:
    """Captures each `scene.probe` that is due, for the lit passes that follow. Gives their maps."""
    shown, stage = frame.keep("probes", _Shown), frame.stage
    found = sorted(stage.fixtures(Probe), key=lambda each: _distance(each, stage.eye))
    if not found:
        return frame.blank((1, 1))
    if stage.nesting:
        return shown.atlas or frame.blank((1, 1))
    captures = {each.path: frame.keep(("probe", each.path), _Capture) for each in found}
    chosen = sorted(found[:MAX_PROBES], key=lambda each: (math.prod(_reach(each)), each.path))
    hook_all(frame, _hook([], None))  # so that the captures need no shaders of their own
    for each in chosen:
        probe, capture = each.data, captures[each.path]
        if baked := probe.baked and baked_reflection(frame, each.path, each.pose, probe.baked):
            if capture.taken != baked:
                capture.levels, capture.taken = baked.upload(frame), baked
        elif moment := capture.due(frame, probe.rate, probe):
            lens = glm.vec3(each.pose[3]), probe.resolution, probe.near
            capture.levels = captured(frame, *lens, each.family_tag, probe.quality)
            capture.taken = moment
    if (rows := [captures[each.path].levels for each in chosen]) != shown.rows or not shown.atlas:
        shown.atlas, shown.rows = atlas_of(frame, rows), rows
    hook_all(frame, _hook(chosen, shown.atlas))
    return shown.atlas


def _reach(probe: Fixture[Probe]) -> glm.vec3:
    scale = glm.vec3(*(glm.length(probe.pose[axis]) for axis in range(3)))
    return glm.max(glm.vec3(probe.data.size) * scale / 2, 1e-4)


def _distance(probe: Fixture[Probe], point: glm.vec3) -> float:
    return glm.distance(glm.vec3(probe.pose[3]), point) - glm.length(_reach(probe))


def _hook(probes: list[Fixture[Probe]], atlas: Texture | None) -> LightingHook:
    uniforms: dict[str, Any] = {"atlas": atlas, "count": len(probes)}
    uniforms["spaces"] = [turn_of(p.pose) * glm.translate(-glm.vec3(p.pose[3])) for p in probes]
    uniforms["extents"] = [(*_reach(each), max(each.data.fade, 1e-3)) for each in probes]
    uniforms["settings"] = [
        (each.shape == "box", each.parallax, each.intensity, each.diffuse) for each, *_ in probes
    ]
    return LightingHook(_HOOK, uniforms)
