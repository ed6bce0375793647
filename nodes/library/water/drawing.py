"""The pass that draws water, from above and from below."""

import math
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pyglm import glm

from ....runtime.render import Frame, Target, redraws
from ....runtime.render.water.patterns import patterns
from ....runtime.render.water.sheets import SECTIONS_IN_ROW, draw_sheet, sections_of
from ....runtime.sky import rain_of
from ....runtime.vegetation.wind import WIND_GLSL, air_of
from ....runtime.water.kinds import Liquid
from ....runtime.water.waters import LyingLake, LyingRiver, Water, level_at, waters_among
from ....runtime.water.waves import WAVES_GLSL
from ... import InPlace, Range, node
from ...lighting import Environment, LightingHook, SunShadow, hook_all, lighting
from ..render.air import SUBMERGED
from .beyond import Sheet, drawn_beyond, has_any_beyond
from .reflecting import Reflection, reflection_uniforms, reflections

_SIDES = {"low": 97, "medium": 161, "high": 225}  # of a lake's grid, in vertices
_ROUGH = 0.5  # metres. Lower waves get fewer: small triangles are most of what a lake costs
_ACROSS, _PLUNGES = 17, 4
_HOUR = 3600  # seconds after which ripples start again, as single precision would blur them


def _glsl(name: str) -> str:
    return Path(__file__).with_name(f"{name}.glsl").read_text("utf-8")


_MURK = _glsl("murk")
_SHARED = _MURK.replace("$", "") + _glsl("caustics")
_SURFACE = f"#define PLUNGES {_PLUNGES}\n{WIND_GLSL}{_SHARED}{_glsl('surface')}"
_LAKE = WAVES_GLSL + _glsl("lake_grid"), WAVES_GLSL + _SURFACE + _glsl("lake")
_RIVER = f"#define IN_ROW {SECTIONS_IN_ROW}\n{_glsl('river_grid')}", _SURFACE + _glsl("river")
_BELOW = _SHARED + _glsl("below")
_VEIL = f"{_MURK}vec3 $result(Surface s, vec3 light) {{ return $veiled(light, s.position); }}"


@node("render.water")
@redraws
def water(
    frame: Frame,
    target: Annotated[Target, InPlace("sky")],
    shadow: Annotated[SunShadow | None, "The first sun's shadows."] = None,
    environment: Environment | None = None,
    limit: Annotated[int, Range(0, 8), "How many levels in sight mirror the scene."] = 2,
) -> Target:
    """Draws each `scene.water` and `scene.river` in sight. Put it between the sky and the fog."""
    stage = frame.stage
    waters = waters_among(stage.fixtures(object))
    around = None if stage.nesting else _around_eye(frame, waters)
    seen = [each for each in waters if _is_seen(frame, each)]
    if not (seen or around):
        return target
    shared = {"patterns": frame.sampler(patterns()), "time": frame.time % _HOUR}
    shared |= {"target_size": target.size}
    if seen:
        mirrors = reflections(frame, seen, 0 if around else limit)
        sheets, beyond = [_sheet(frame, each, shared) for each in seen], None
        behind = _behind(frame, target)
        if not stage.nesting and has_any_beyond(frame, seen, around[1] if around else None):
            light = {"shadow": shadow, "environment": environment}
            beyond = drawn_beyond(frame, sheets, behind["depths"], _MURK, bool(around), **light)
        shared |= behind | _weather(frame) | _plunges(frame, waters)
        shared |= {"beyond": beyond, "has_beyond": beyond is not None}
        shared |= {"one": 1, "is_mirrored": Reflection in frame.notes}
        for (grid, vertex, surface, own), mirror in zip(sheets, mirrors, strict=True):
            surface = "#define UNDER\n" * bool(around) + surface
            shader, lit = lighting(frame, surface, shadow=shadow, environment=environment)
            own |= reflection_uniforms(mirror)
            draw_sheet(frame, target, grid, vertex, shader, lit | shared | own)
    if around:
        murk = _liquid(around[0].data.liquid) | {"level": around[1]}
        frame.fill(target, _BELOW, shared | murk | _behind(frame, target))
        hook_all(frame, LightingHook(_VEIL, murk))
        frame.notes[SUBMERGED] = True
    return target


def _is_seen(frame: Frame, water: Water) -> bool:
    if isinstance(water, LyingLake) and water.middle[1] <= frame.notes.get(Reflection, -math.inf):
        return False
    return any(frame.stage.sees_box(low, high) for low, high in water.boxes)


def _around_eye(frame: Frame, waters: list[Water]) -> tuple[Water, float] | None:
    """The water that the camera is in, and the height of its surface there."""
    eye = np.array([frame.stage.eye.to_list()])
    for each in waters:
        low, high = each.boxes.swapaxes(0, 1)
        low = low - (0, each.data.depth, 0)
        if ((low <= eye) & (eye <= high)).all(axis=1).any():
            level = level_at([each], eye, frame.time)
            if level.heights[0] > eye[0, 1] and level.normals[0, 1] > 0.5:  # not behind a fall
                return each, float(level.heights[0])
    return None


def _sheet(frame: Frame, water: Water, shared: dict[str, Any]) -> Sheet:
    own = shared | _liquid(water.data.liquid)
    if isinstance(water, LyingRiver):
        course = water.course
        own |= {"sections": frame.sampler(sections_of(course)), "half_width": course.half_width}
        return Sheet((_ACROSS, len(course.middles)), *_RIVER, own)
    eye, lake = frame.stage.eye, water.data
    side = _SIDES[frame.quality if not frame.stage.nesting else "low"]
    side = 1 + 16 * max(2, round(side / 16 * min(water.waves.height / _ROUGH, 1) ** 0.5))
    below = water.local(np.array([[eye.x, eye.z]]))[0]
    focus = below.clip(np.negative(water.halves), water.halves)
    away = math.hypot(*(below - focus), eye.y - water.middle[1])
    own |= water.waves.uniforms(frame.time)
    own |= {"middle": water.middle, "axis": water.axis, "halves": water.halves}
    own |= {"focus": tuple(focus.tolist()), "finest": max(5 * lake.wavelength, 3 * away) / side}
    return Sheet((side, side), *_LAKE, own | {"wave_height": 0.6 * water.waves.reach})


def _liquid(liquid: Liquid) -> dict[str, Any]:
    absorption = (2 / liquid.clarity - math.log(min(max(e, 1e-4), 1)) / 2 for e in liquid.shallow)
    own = {"deep": liquid.deep, "foam": liquid.foam, "ripples": liquid.ripples}
    return own | {"absorption": tuple(absorption)}


def _behind(frame: Frame, target: Target) -> dict[str, Any]:
    return {"behind": frame.color(target, copy=True), "depths": frame.depth(target, copy=True)}


def _weather(frame: Frame) -> dict[str, Any]:
    fixtures = frame.stage.fixtures(object)
    air = air_of(fixtures)
    return air.uniforms | {"has_wind": any(air.gusts), "rain": rain_of(fixtures)}


def _plunges(frame: Frame, waters: list[Water]) -> dict[str, Any]:
    """The feet of the nearest falls, which churn whatever water they land in."""
    feet = [foot for e in waters if isinstance(e, LyingRiver) for foot in e.course.plunges]
    feet.sort(key=lambda each: glm.distance(glm.vec3(each[:3]), frame.stage.eye))
    padded = [*feet, *[(0.0, 0.0, 0.0, 1.0)] * _PLUNGES][:_PLUNGES]
    return {"plunges": padded, "plunge_count": min(len(feet), _PLUNGES)}
