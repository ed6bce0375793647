"""Colliders that are made to hold objects' models."""

from collections.abc import Collection
from typing import Any, Literal

import numpy as np

from ....graphs import EditError
from .arrangement import Arrangement
from .edits import SceneChanges, refuse_copies
from .space import Array, is_flat, placed

Shape = Literal["box", "sphere", "capsule", "hull"]

COLLIDER = "scene.collider"
_MEASURES = ("shape", "size", "radius", "height", "points", "model", "position", "rotation")


def fit_colliders(changes: SceneChanges, names: Collection[str], shape: Shape) -> list[str]:
    """Gives each object a child such as `crate_box`, or fits that one afresh. Returns those."""
    from ....runtime.physics.rigid.fitting import fit_points

    scene, made = changes.scene, []
    refuse_copies(scene, names)
    for name in names:
        if (points := _points_of(scene, name)) is None:
            continue
        # A hull of the parent's own model is what a collider makes by itself, with no long list.
        is_implied = shape == "hull" and scene.ports(name).value("model")
        fitted = {"shape": shape} if is_implied else fit_points(points.astype(np.float32), shape)
        ports = {port: _typed(value) for port, value in fitted.items()}
        former = scene.graph.nodes.get(wanted := f"{name}_{shape}")
        if former and former.type == COLLIDER and scene.graph.parents.get(wanted) == name:
            for port in _MEASURES:
                scene.ports(wanted).check_unwired(port)
            changes.write({wanted: dict.fromkeys(_MEASURES) | ports})
            made.append(wanted)
        else:
            made.append(changes.add_plain(wanted, COLLIDER, name, ports))
    if not made:
        raise EditError("Select an object that has a model, or a group of such objects.")
    return made


def _points_of(scene: Arrangement, name: str) -> Array | None:
    """In an object's space: those of its model, or if it has none of all the models under it."""
    if is_flat(matrix := scene.matrix(name)):
        raise EditError(f"{name!r} is scaled to nothing.")
    held = scene.pieces([name] if name in scene.survey.pieces else scene.walk([name]))
    inverse = np.linalg.inv(matrix)
    points = [placed(inverse @ at, solid.triangles.reshape(-1, 3)) for _, solid, at in held]
    return np.unique(np.concatenate(points), axis=0) if sum(map(len, points)) else None


def _typed(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_typed, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value
