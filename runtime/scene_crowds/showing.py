"""Adds the agents of crowds to a view, as more instances of their models."""

from collections.abc import Iterable

import numpy as np

from ..world import View
from ..world.made import with_instances
from ..world.transforms import Floats
from .scene_crowd import SceneCrowd


def with_agents(view: View, crowds: Iterable[SceneCrowd], share: float) -> View:
    """A share of the way through the last tick."""
    for crowd in crowds:
        plan, rows = crowd.plan, crowd.present()
        if plan.model and len(matrices := _matrices(crowd, share)[rows]):
            colors = crowd.column(name)[rows] if (name := plan.color_variable) else None
            view = with_instances(view, plan.model, plan.look, matrices, colors)
    return view


def _matrices(crowd: SceneCrowd, share: float) -> Floats:
    """Each agent's front is along its way, and its sides are level."""
    # With the agents along the last axis, each of numpy's loops is one long run.
    now = bodies = np.ascontiguousarray(crowd.bodies().T)
    if share < 1:
        bodies = crowd.before.T + (now - crowd.before.T) * np.float32(share)
        about_turn = (bodies[3:] ** 2).sum(axis=0) < 1e-6  # it has no short way round
        bodies[3:, about_turn] = now[3:, about_turn]
    x, y, z = bodies[3:] / np.maximum(np.sqrt((bodies[3:] ** 2).sum(axis=0)), 1e-20)
    level = np.hypot(x, z)
    is_upright = level < 1e-6
    sine, cosine = x / (level + is_upright), (z + is_upright) / (level + is_upright)
    entries = np.zeros((4, 4, len(x)), np.float32)
    entries[0, :3] = cosine, -y * sine, x
    entries[1, 1:3] = level, y
    entries[2, :3] = -sine, -y * cosine, z
    entries[:3, :3] *= np.array(crowd.plan.scale, np.float32)[:, None]
    if name := crowd.plan.scale_variable:
        entries[:3, :3] *= crowd.column(name).T.astype(np.float32)
    entries[:3, 3], entries[3, 3] = bodies[:3], 1
    return np.ascontiguousarray(entries.transpose(2, 0, 1))
