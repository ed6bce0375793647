"""Scenes of colliders, bodies and characters, built by calling their node types."""

from pathlib import Path

from wirework.nodes.library.scene import place_object, place_trigger
from wirework.nodes.library.scene_bodies import (
    place_body,
    place_character,
    place_collider,
    place_joint,
)
from wirework.runtime import Game, Settings, Vec2, Vec3

G = 9.81


def _value(value):
    is_vector = isinstance(value, tuple)
    return (Vec2 if len(value) == 2 else Vec3)(value) if is_vector else value


def placing(node_type):
    """Keywords that are nodes are its children. Tuples are vectors."""

    def describe(**keys):
        def build(place):
            made = node_type(place, **{k: _value(v) for k, v in keys.items() if not callable(v)})
            for name, child in keys.items():
                if callable(child):
                    child(place.at(name, made))

        return build

    return describe


group, trigger, collider, body, character, joint = map(
    placing,
    (place_object, place_trigger, place_collider, place_body, place_character, place_joint),
)


def block(position, size, rotation=(0, 0, 0), **keys):
    return collider(position=position, size=size, rotation=rotation, **keys)


FLOOR = block((0, -0.5, 0), (100, 1, 100))


def ball(position, radius=0.5, surface=None, tags=None, children=None, **keys):
    shape = collider(shape="sphere", radius=radius, **(surface or {}))
    return group(
        position=position, tags=tags or [], body=body(**keys), shape=shape, **(children or {})
    )


def crate(position, size=(1, 1, 1), surface=None, rotation=(0, 0, 0), children=None, **keys):
    parts = {"body": body(**keys), "shape": collider(size=size, **(surface or {}))}
    return group(position=position, rotation=rotation, **parts, **(children or {}))


def walker(position=(0, 0, 0), tags=None, **keys):
    return group(position=position, tags=tags or [], legs=character(**keys))


def playing(folder=".", /, **nodes):
    def scene(place):
        for name, build in nodes.items():
            build(place.at(name))

    return Game(Settings("solids", lambda: scene, lambda: None), Path(folder))


def where(game, path):
    return game.world.position(game.world.find(path))


def ask(game, question, path, *arguments):
    return getattr(game.world, question)(game.world.find(path), *arguments)


def walk(game, seconds, **velocities):
    """Moves some objects as a graph would. Gives the first one's position after each tick."""
    trail = []
    for _ in range(round(seconds * 60)):
        for path, velocity in velocities.items():
            ask(game, "move", path, where(game, path) + Vec3(velocity) / 60)
        game.step()
        trail.append(where(game, next(iter(velocities))))
    return trail


class near:
    """Holds the vectors whose components are all close to these."""

    def __init__(self, *values, within=1e-3):
        self.values, self.within = values, within

    def __contains__(self, vector):
        return all(abs(a - b) <= self.within for a, b in zip(vector, self.values, strict=True))

    def __repr__(self):
        return f"{self.values} ± {self.within}"
