"""The lines by which the studio shows colliders, triggers, joints and contacts."""

import contextlib
import functools
import itertools
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import WireworkError
from ...maths import Vec3, triple
from ...world import GameObject, World
from ...world.transforms import Floats
from .assembly import Assembly, trigger_above
from .conversions import vector
from .forms import Form, capsule_of, form_of, plain_form
from .parts import CharacterPart, ColliderPart, JointPart
from .touching import touches_of

_NO_LINES = np.empty((0, 2, 3), np.float32)
_MOST_LINES = 20_000  # of one mesh
_MOST_GRID_LINES = 48  # each way, of a height field
_MOST_IN_CONTACT = 200  # bodies
_MOST_TRIGGERS = 500
_MARK = 0.25  # metres: half a joint's axis, and a contact's normal


def outlines_of(
    world: Any, things: Collection[GameObject], assembly: Assembly, *, contacts: bool
) -> dict[str, Floats]:
    """Each category is an (n, 2, 3) array of segments, in world space."""
    lines = scene_outlines(world, world._folder, things)
    ties = [
        (vector(end.rigid.position.transform_point(triple(point))) if end else point)
        for link in filter(None, map(assembly.links.get, things))
        for end, point in ((link.body, link.state.own_point), (link.other_body, link.state.point))
    ]
    owners = {each.parent for each in things} if contacts else ()
    moving = [e for e in assembly.velocities if e.owner in owners][:_MOST_IN_CONTACT]
    touches = [touch for body in moving for touch in touches_of(assembly, body.owner)]
    return lines | {
        "joints": np.concatenate([lines["joints"], _segments(ties)]),
        "contacts": _segments([(e.point, e.point + e.normal * _MARK) for e in touches]),
    }


def scene_outlines(
    world: World, folder: Path, things: Iterable[GameObject] | None = None
) -> dict[str, Floats]:
    """The colliders, triggers and joints of any world, such as a scene's that isn't playing."""
    rows: dict[tuple[str, Form], list[int]] = {}
    axes: list[tuple[Vec3, Vec3]] = []
    for row, volume in itertools.islice(world.volumes.items(), _MOST_TRIGGERS):
        rows.setdefault(("triggers", plain_form(volume.shape, volume.size)), []).append(row)
    for thing in world.objects if things is None else things:
        if isinstance(part := thing.part, CharacterPart):
            rows.setdefault(("colliders", capsule_of(part)), []).append(thing.index)
        elif isinstance(part, ColliderPart) and not part.geometry.terrain:  # lines would hide it
            with contextlib.suppress(WireworkError, ValueError):  # the game and the check say why
                category = "triggers" if trigger_above(thing) else "colliders"
                form = form_of(part.geometry, thing, folder)
                rows.setdefault((category, form), []).append(thing.index)
        elif isinstance(part, JointPart):
            half = Vec3(part.axis) * (_MARK / float(np.linalg.norm(part.axis)))
            axes.append((thing.matrix() * -half, thing.matrix() * half))
    found = {"colliders": [_NO_LINES], "triggers": [_NO_LINES], "joints": [_segments(axes)]}
    matrices = world.matrices()
    for (category, form), chosen in rows.items():
        placed = matrices[chosen]
        points = _edges(form).reshape(-1, 3) @ placed[:, :3, :3].transpose(0, 2, 1)
        found[category].append((points + placed[:, None, :3, 3]).reshape(-1, 2, 3))
    return {category: np.concatenate(each) for category, each in found.items()}


def _segments(points: Sequence[Any]) -> Floats:
    return np.array(points, np.float32).reshape(-1, 2, 3)


@functools.lru_cache(maxsize=256)
def _edges(form: Form) -> Floats:
    size = np.array(form.size.to_list())
    if form.heights is not None:
        lines = _grid(form.heights) * size
    elif form.surface:
        points, triangles = form.surface
        pairs = np.sort(np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=2).reshape(-1, 2))
        pairs = np.unique(pairs, axis=0)
        lines = points[pairs[:: 1 + len(pairs) // _MOST_LINES]]
    elif form.shape == "box":
        corners = np.array([[n & 1, n >> 1 & 1, n >> 2] for n in range(8)]) - 0.5
        lines = (
            corners[[(n, n | bit) for n in range(8) for bit in (1, 2, 4) if not n & bit],] * size
        )
    else:
        lines = np.roll(_capsule(size[form.axis - 1] / 2, size[form.axis]), form.axis - 1, axis=2)
    return (lines + form.centre.to_list()).astype(np.float32)


def _capsule(radius: float, height: float) -> np.ndarray:
    """Along Y: two loops over its tips, and a ring where each cap starts."""
    half, angles = height / 2 - radius, np.linspace(0, np.pi, 13)
    across, up = np.cos(angles) * radius, np.sin(angles) * radius
    across, flat = np.concatenate([across, -across]), np.zeros(2 * len(angles))
    tall, round_ = np.concatenate([up + half, -up - half]), np.concatenate([up, -up])
    loops = [(across, tall, flat), (flat, tall, across)]
    loops += [(across, flat + level, round_) for level in {half, -half}]
    points = np.array(loops).transpose(0, 2, 1)
    return np.stack([points, np.roll(points, 1, axis=1)], axis=2).reshape(-1, 2, 3)


def _grid(heights: Floats) -> np.ndarray:
    rows, columns = (
        np.linspace(0, n - 1, min(n, _MOST_GRID_LINES), dtype=int) for n in heights.shape
    )
    x, z = np.meshgrid(columns / columns[-1] - 0.5, rows / rows[-1] - 0.5)
    points = np.stack([x, heights[np.ix_(rows, columns)], z], axis=2)
    pairs = (points[:-1], points[1:]), (points[:, :-1], points[:, 1:])
    return np.concatenate([np.stack(pair, axis=2).reshape(-1, 2, 3) for pair in pairs])
