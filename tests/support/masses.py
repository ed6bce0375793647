"""Scenes of point masses."""

import numpy as np

from support.games import game_of, thing
from support.physics_graphs import field, rigged

G = float(np.float32(9.81))


def ball(name, position=(0, 0, 0), tags=(), **ports):
    """An object that is a point mass."""
    own = thing(f"{name}_mass", position=list(position), tags=list(tags))
    return {name: own, f"{name}_mass": {"type": "scene.point_mass", **ports}}


def swarm(count, **ports):
    return {"type": "scene.point_masses", "count": count, **ports}


def collider(size=None, position=(0, 0, 0), **ports):
    return {"type": "scene.collider", "position": list(position), **ports} | (
        {"size": list(size)} if size else {}
    )


FLOOR = {"floor": collider((100, 1, 100), (0, -0.5, 0))}


def on_earth(write, scene, **fields):
    return rigged(write, fields, scene) if fields else game_of(write, scene)


def in_space(write, scene, **fields):
    return rigged(write, {"none": field("gravity", acceleration=[0, 0, 0]), **fields}, scene)


def table(game):
    return game.world._systems["masses"].table


def position(game, path):
    return np.array(game.world.position(game.world.find(path)), float)


def velocity(game, path):
    return np.array(game.world.velocity(game.world.find(path)), float)


def track(game, path, ticks):
    """The position and the velocity at the start and after each tick, in double precision."""
    rows = []
    for tick in range(ticks + 1):
        if tick:
            game.step()
        state, row = table(game).state, table(game).row(path)
        rows.append((state.position[row].copy(), state.velocity[row].copy()))
    return np.array(rows).swapaxes(0, 1)
