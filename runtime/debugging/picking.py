"""Between the picture and the agents: who is at a point, and where an agent's marker goes.

A point goes from (0, 0) at the picture's top left to (1, 1). A matrix is from the world to clip
space, and acts on column vectors.
"""

import dataclasses
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..game import Game
from ..maths import Vec3
from ..node_packs import asset_path
from ..scene_crowds import SceneCrowd
from ..scene_crowds.showing import _matrices
from ..world import GameObject, World
from ..world.shapes import shape_of
from .agents import Agent, agent_at
from .instances import crowds_of

Array = NDArray[Any]
# A click this near to something counts, as a share of the picture: a spear is a pixel wide.
NEAR = 0.008
_AROUND = [(0, 0), *((x, y) for x in (0, -1, 1) for y in (0, -1, 1) if x or y)]


def agent_under(game: Game, matrix: Array, x: float, y: float) -> str | None:
    """The agent that shows at a point, or else close beside it."""
    inverse = np.linalg.inv(matrix)
    for across, down in _AROUND:
        clip_x, clip_y = 2 * (x + across * NEAR) - 1, 1 - 2 * (y + down * NEAR)
        near, far = (inverse @ [clip_x, clip_y, depth, 1] for depth in (-1, 0))
        start = near[:3] / near[3]
        way = far[:3] / far[3] - start
        way /= np.linalg.norm(way)
        first = game.world.on_ray(Vec3(*start.tolist()), Vec3(*way.tolist()), limit=1)
        hits = [(hit.distance, hit.object.path) for hit in first]
        hits += (hit for crowd in _shown(game) for hit in _members_on(game, crowd, start, way))
        if hits and (name := agent_at(game, min(hits)[1])):
            return name
    return None


def marker_of(game: Game, agent: Agent, matrix: Array) -> list[float] | None:
    """The left, top, right and bottom of an agent. None if it is gone, or behind the camera."""
    if (thing := agent.object) is None:
        return None
    if (crowd := agent.crowd) is None:
        corners = _shown_corners(game.world, thing)
    else:
        box = _shape_in(game, crowd).box if crowd.plan.model else np.zeros((2, 3))
        corners = _corners(box) @ _matrices(crowd, 1.0)[agent.number].T
    clip = corners @ matrix.T
    if not (np.isfinite(clip).all() and (clip[:, 3] > 0).all()):
        return None
    points = clip[:, :2] / clip[:, 3:] * (0.5, -0.5) + 0.5
    return [*points.min(axis=0).tolist(), *points.max(axis=0).tolist()]


def camera_matrix(game: Game) -> Array | None:
    """For a game that nothing draws: that of its camera, if it has one."""
    if (camera := game.view().camera) is None:
        return None
    from ..render.lenses import projection_matrix, view_matrix

    (lens, pose), (width, height) = camera, game.settings.size
    lens = dataclasses.replace(lens, far=min(lens.far, 1e6))
    return np.transpose((projection_matrix(lens, width / height) * view_matrix(pose)).to_list())


def _shape_in(game: Game, crowd: SceneCrowd) -> Any:
    return shape_of(asset_path(game.folder, crowd.plan.model))


def _corners(box: Array) -> Array:
    return np.array([(*corner, 1.0) for corner in itertools.product(*box.T)])


def _shown_corners(world: World, thing: GameObject) -> Array:
    """Those of the models that show of an object and its descendants, or else its position."""
    shown, paths, poses = world.shown(), list(world.model_ids), world.matrices()
    rows = (each.index for each in thing.family())
    parts = [
        _corners(shape_of(asset_path(world._folder, paths[world.models[row]])).box) @ poses[row].T
        for row in rows
        if shown[row] and world.models[row] >= 0
    ]
    return np.concatenate(parts or [poses[thing.index][None, :, 3]])


def _shown(game: Game) -> Iterator[SceneCrowd]:
    shown = game.world.shown()
    return (each for each in crowds_of(game) if each.plan.model and shown[each.owner.index])


def _members_on(
    game: Game, crowd: SceneCrowd, start: Array, way: Array
) -> Iterator[tuple[float, str]]:
    """Spheres round them say which are worth a test of their triangles."""
    shape, poses = _shape_in(game, crowd), _matrices(crowd, 1.0)
    numbers = np.arange(crowd.plan.count)[crowd.present()]
    reach = np.linalg.norm(np.abs(shape.box).max(axis=0))
    radii = reach * np.linalg.norm(poses[numbers, :3, :3], axis=1).max(axis=1, initial=0)
    gaps = np.linalg.norm(np.cross(poses[numbers, :3, 3] - start, way), axis=1)
    for number in numbers[gaps <= radii].tolist():
        if np.linalg.det(pose := poses[number].astype(np.float64)):
            inverse: Array = np.linalg.inv(pose[:3, :3])
            if hit := shape.ray(inverse @ (start - pose[:3, 3]), inverse @ way):
                yield hit[0], f"{crowd.name}#{number}"
