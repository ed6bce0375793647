"""What there is to see of point masses: swarms as instances of a model, and outlines."""

from pathlib import Path

import numpy as np

from ...world import View, World
from ...world.made import with_instances
from ...world.transforms import Floats
from .parts import Swarm
from .table import State, Table

BALL = str(Path(__file__).with_name("ball.obj"))  # of radius 1
_SEGMENTS = 16


def with_swarms(view: View, world: World, table: Table, share: float) -> View:
    """A share of the way through the last tick."""
    for rank, group in enumerate(table.groups):
        if isinstance(swarm := group.part, Swarm) and world.shown()[group.owner.index]:
            state = table.state[table.rows(rank)]
            matrices = np.zeros((len(state.radius), 4, 4), np.float32)
            matrices[:, :3, 3] = state.before + (state.position - state.before) * min(share, 1)
            matrices[:, 0, 0] = matrices[:, 1, 1] = matrices[:, 2, 2] = state.radius
            matrices[:, 3, 3] = 1
            tint = world._tints[group.owner.index]
            colors = None if (tint == 1).all() else np.tile(tint, (len(matrices), 1))
            view = with_instances(view, swarm.model or BALL, swarm.look, matrices, colors)
    return view


def circles(state: State) -> Floats:
    """The (n, 2, 3) segments of three round each."""
    turns = np.linspace(0, 2 * np.pi, _SEGMENTS + 1)
    ring = np.stack([np.cos(turns), np.sin(turns), 0 * turns], axis=1)
    segments = np.stack([ring[:-1], ring[1:]], axis=1)
    unit = np.concatenate([np.roll(segments, axis, axis=2) for axis in range(3)])
    placed = state.position[:, None, None] + unit * state.radius[:, None, None, None]
    return placed.reshape(-1, 2, 3).astype(np.float32)
