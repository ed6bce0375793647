"""A material on a ball, to look at it with no scene."""

import functools

import numpy as np

from ..assets import Material, Mesh, Model, Part
from ..world import Camera, MaterialOverride, View
from ..world.looks import Look
from ..world.view import Scenery
from .graph import MaterialGraph

BALL = "the material ball"


@functools.cache
def ball(rings: int = 64) -> Model:
    """Of radius 1. U goes twice round it, so that a square texture stays square."""
    v, u = np.meshgrid(
        np.linspace(0, 1, rings + 1), np.linspace(0, 1, 2 * rings + 1), indexing="ij"
    )
    ring, turn = np.sin(np.pi * v), 2 * np.pi * u
    points = np.stack([-ring * np.sin(turn), np.cos(np.pi * v), -ring * np.cos(turn)], axis=-1)
    corner = np.arange(u.size).reshape(u.shape)
    a, b, c, d = corner[:-1, :-1], corner[1:, :-1], corner[1:, 1:], corner[:-1, 1:]
    upper, lower = np.stack([a, b, c], -1)[:-1], np.stack([a, c, d], -1)[1:]
    indices = np.concatenate([upper, lower]).reshape(-1, 3).astype(np.uint32)
    positions = points.reshape(-1, 3).astype(np.float32)
    uvs = np.stack([2 * u, v], axis=-1).reshape(-1, 2).astype(np.float32)
    grey = Material(base_color=(0.6, 0.6, 0.6, 1.0), roughness=0.5)
    return Model((Part(Mesh(indices, positions, positions, uvs={0: uvs}), grey),))


def ball_view(graph: type[MaterialGraph], time: float = 0.0) -> View:
    """From the front, lit as a studio would."""
    pose = np.eye(4, dtype=np.float32)
    pose[2, 3] = 4.4 * (1 + min(graph.reach, 0.5))
    return View(
        (Camera(fov=30, far=50), pose),
        [],
        {BALL: np.eye(4, dtype=np.float32)[None]},
        time,
        [Look(overrides=(MaterialOverride(graph=graph),))],
        scenery=Scenery(None, (), {BALL: ball()}),
    )
