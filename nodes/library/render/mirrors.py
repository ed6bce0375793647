"""Flat mirrors: each shows what a camera at the mirrored place sees."""

import itertools
import math
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Annotated

from pyglm import glm

from ....runtime.render import Frame, Objects, Quality, State, Target, Texture, redraws
from ....runtime.world import Fixture
from ... import InPlace, Range, node
from .refraction import Glass
from .sights import as_pose, onto, redrawn, turn_of, unit

_FLIP = glm.scale(glm.vec3(-1, 1, 1))
_CLEARANCE = 0.001  # metres, by which the mirror's own face is behind the cut
_BLURS = 0.08, 0.4, 2.0  # each fills the gaps between the taps of the next
_MARGIN = 0.03  # of the picture, for passes that read round a pixel

GLASS = """
uniform sampler2D picture;
uniform mat4 to_picture;
uniform vec4 plane;
uniform vec3 tint;
uniform float reflectance, ripple, tolerance;

void main() {
    Surface s = surface();
    float height = dot(plane, vec4(s.position, 1.0));
    if (abs(height) > tolerance || dot(s.mesh_normal, plane.xyz) < 0.5) discard;
    vec3 tilt = s.normal - plane.xyz * dot(s.normal, plane.xyz);
    vec4 clip = to_picture * vec4(s.position + tilt * ripple, 1.0);
    float grazing = pow(1.0 - clamp(dot(s.normal, direction_to_eye(s.position)), 0.0, 1.0), 5.0);
    float share = mix(reflectance, 1.0, grazing);
    vec3 seen = textureLod(picture, 0.5 + 0.5 * clip.xy / clip.w, 0.0).rgb;
    pixel = vec4(seen * mix(tint, vec3(1.0), grazing), 1.0) * share;
}
"""
# Rays fan out from the mirror, so what touches it stays sharp. At a slant they smear into streaks.
BLUR = """
uniform sampler2D picture, depth;
uniform mat4 to_picture;
uniform vec4 plane;
uniform vec2 zoom;
uniform float spread;

void main() {
    float far = texture(depth, uv).r;
    vec3 on_mirror = world_at(uv, 0.0), point = world_at(uv, min(far, 0.99999));
    float away = (to_picture * vec4(point, 1.0)).w;
    float share = far < 1.0 ? min(distance(point, on_mirror) / away, 1.0) : 1.0;
    vec3 to_eye = direction_to_eye(world_at(uv, 0.01));
    vec4 tip = to_picture * vec4(plane.xyz, 0.0);
    vec2 along = normalize((tip.xy - (2.0 * uv - 1.0) * tip.w) / zoom + 1e-6);
    mat2 lobe = mat2(along, vec2(-along.y, along.x) * max(abs(dot(plane.xyz, to_eye)), 0.3));
    vec4 sum = vec4(0.0);
    for (float i = 0.5; i < 24.0; i++) {
        vec2 tap = lobe * vec2(cos(2.39996 * i), sin(2.39996 * i)) * sqrt(i / 24.0);
        vec3 light = textureLod(picture, uv + tap * zoom * spread * share, 0.0).rgb;
        // A glint counts for less, or each tap would leave a copy of it.
        sum += vec4(light, 1.0) * exp(-i / 12.0) / max(dot(light, vec3(0.25)), 1.0);
    }
    pixel = vec4(sum.rgb / sum.a, 1.0);
}
"""


@dataclass(frozen=True)
class Mirror:
    """What a `scene.mirror` holds."""

    facing: tuple[float, float, float] = (0, 0, 1)
    inset: float = 0.0
    tolerance: float = 0.01
    reflectance: float = 1.0
    tint: tuple[float, float, float] = (1, 1, 1)
    roughness: float = 0.0
    ripple: float = 0.2
    scale: float = 1.0
    bounces: int = 1
    quality: Quality = "high"


@node("render.mirrors")
@redraws
def mirrors(
    frame: Frame,
    target: Annotated[Target, InPlace("opaque")],
    limit: Annotated[int, Range(0, 16), "How many planes in sight reflect, nearest first."] = 4,
) -> Target:
    """Lays the reflection of each `scene.mirror` over its object."""
    stage, groups = frame.stage, dict[object, list[tuple[Fixture[Mirror], glm.vec4]]]()
    found = stage.fixtures(Mirror)
    for each in sorted(found, key=lambda each: glm.distance(glm.vec3(each.pose[3]), stage.eye)):
        mirror = each.data
        is_seen = stage.nesting < mirror.bounces and stage.sees(Objects(tag=each.parent_tag))
        if is_seen and (plane := _plane_of(frame, each)) is not None:
            key = *(round(n, 4) for n in plane), mirror.roughness, mirror.scale, mirror.quality
            groups.setdefault(key, []).append((each, plane))
    for group in list(groups.values())[:limit]:
        picture, to_picture = _reflection(frame, [each for each, _ in group], group[0][1])
        for each, plane in group:
            uniforms = vars(each.data) | {"picture": picture, "to_picture": to_picture}
            objects, state = Objects(tag=each.parent_tag), State("alpha", "test")
            frame.draw_models(
                target, GLASS, uniforms | {"plane": plane}, objects=objects, state=state
            )
    return target


def _plane_of(frame: Frame, mirror: Fixture[Mirror]) -> glm.vec4 | None:
    """The foremost side of its object, if the camera sees the front of that."""
    stage, (x, y, z) = frame.stage, (glm.vec3(mirror.pose[axis]) for axis in range(3))
    # A normal goes by the cofactors, which a sheet with no thickness has too.
    a, b, c = mirror.data.facing
    normal = unit(glm.cross(y, z) * a + glm.cross(z, x) * b + glm.cross(x, y) * c)
    normal = -normal if glm.dot(x, glm.cross(y, z)) < 0 else normal
    along = onto(normal, normal, normal)
    front = stage.bounds(along, objects=Objects(tag=mirror.parent_tag))[1].x
    plane = glm.vec4(normal, mirror.data.inset - front)
    is_flat = stage.lens.projection == "orthographic"
    viewer = glm.inverse(stage.view)[2 if is_flat else 3]
    return plane if glm.dot(plane, viewer) > 0 else None


def _window(other: Frame, group: list[Fixture[Mirror]]) -> tuple[float, float, float, float]:
    """The part of the mirrored camera's picture that some mirrors can show."""
    stage, corners = other.stage, list[glm.vec4]()
    for each in group:
        turn = turn_of(each.pose)
        if abs(glm.determinant(turn)) < 0.1:  # it is scaled to a sheet
            turn = glm.mat4()
        low, high = stage.bounds(turn, objects=Objects(tag=each.parent_tag))
        slack, to_clip = each.data.ripple, stage.view_projection * glm.inverse(turn)
        box = itertools.product(*zip(low - slack, high + slack, strict=True))
        corners += [to_clip * glm.vec4(x, y, z, 1) for x, y, z in box]
    has_lenses = any(each.data.shape == "ball" for each in stage.fixtures(Glass))
    if has_lenses or min(each.w for each in corners) <= 0:  # those show any part of the picture
        return other.window
    zoom = max(abs(stage.projection[0][0]), abs(stage.projection[1][1])) / 2
    margin = _MARGIN + sum(_BLURS) * group[0].data.roughness ** 2 * zoom
    xs, ys = ([0.5 + 0.5 * each[axis] / each.w for each in corners] for axis in (0, 1))
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


def mirrored(
    frame: Frame, plane: glm.vec4, scale: float, clearance: float = _CLEARANCE
) -> AbstractContextManager[Frame]:
    """A frame through the camera's image in a plane, of what is some way in front of that.

    The camera is also flipped left for right, so that triangles keep their winding.
    """
    stage, normal = frame.stage, glm.vec4(glm.vec3(plane), 0)
    reflect = glm.mat4() - glm.outerProduct(normal * 2, plane)
    pose = as_pose(reflect * glm.inverse(stage.view) * _FLIP)
    # Else the projection's own depth is cut by another mirror, or ends with the scene.
    is_plain = not stage.nesting and stage.lens.far < math.inf
    projection = _FLIP * stage.projection * _FLIP if is_plain else None
    cut = plane - glm.vec4(0, 0, 0, clearance)
    return frame.through(stage.lens, pose, frame.scaled(scale), projection=projection, plane=cut)


def _reflection(
    frame: Frame, group: list[Fixture[Mirror]], plane: glm.vec4
) -> tuple[Texture, glm.mat4]:
    mirror = group[0].data
    with mirrored(frame, plane, mirror.scale) as other:
        other.window = _window(other, group)
        seen, lens = redrawn(other, mirror.quality), other.stage.projection
        picture, to_picture = other.color(seen), other.stage.view_projection
        if mirror.roughness:
            uniforms = {"depth": other.depth(seen), "to_picture": to_picture, "plane": plane}
            uniforms["zoom"] = lens[0][0] / 2, lens[1][1] / 2
            for share in _BLURS:
                spread = share * mirror.roughness**2
                picture = other.fullscreen(BLUR, {**uniforms, "picture": picture, "spread": spread})
    return picture, to_picture
