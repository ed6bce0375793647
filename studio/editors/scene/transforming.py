"""What a gizmo's motion, or a new parent, does to the ports of some objects."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from ....graphs import EditError
from .arrangement import Arrangement, Pending
from .eye import Eye
from .gizmo import Gizmo, Motion, Tool
from .poses import Pose, can_scale, is_placed, turning_port, values_for
from .space import AXES, Array, is_flat, placed, turn_of


def movable(scene: Arrangement, names: Collection[str]) -> list[str]:
    """Those that a gizmo acts on. One under another just follows it."""
    placeable = [n for n in names if n in scene.boxes and is_placed(scene.ports(n))]
    return scene.outermost([name for name in placeable if scene.is_object(name)])


def gizmo_for(
    scene: Arrangement, names: Sequence[str], tool: Tool, eye: Eye, *, is_local: bool
) -> Gizmo | None:
    """It is amid some `movable` nodes, and local axes are the last one's. None if it has no use."""
    if not names:
        return None
    ports = scene.ports(names[-1])
    can = {"move": "position" in ports, "rotate": turning_port(ports), "scale": can_scale(ports)}
    if len(names) == 1 and not can[tool]:
        return None
    # One object can only be stretched along its own axes.
    is_local = is_local or (tool == "scale" and len(names) == 1)
    axes = turn_of(scene.space(names[-1])) @ scene.pose(names[-1]).turn if is_local else AXES
    return Gizmo(tool, np.mean([scene.origin(name) for name in names], axis=0), axes, eye)


def after_motion(
    scene: Arrangement, names: Collection[str], pivot: Array, motion: Motion
) -> dict[str, dict[str, Any]]:
    """The ports that change, by node. Raises `EditError`."""
    changes = {}
    for name in names:
        space, old = _checked(scene, scene.parent(name)), scene.pose(name)
        new = moved_pose(space, old, pivot, motion)
        if motion.lands:
            rise = scene.lift(name, new.position) - scene.lift(name, old.position)
            new = new._replace(position=new.position - AXES[1] * rise)
        if values := values_for(scene.ports(name), old, new, space):
            changes[name] = values
    return changes


def moved_pose(space: Array, old: Pose, pivot: Array, motion: Motion) -> Pose:
    """A pose after a motion in the world. `space` is its parent's."""
    origin, above = placed(space, old.position), turn_of(space)
    origin = pivot + motion.turn @ motion.stretch @ (origin - pivot) + motion.shift
    return Pose(
        placed(np.linalg.pinv(space), origin),
        above.T @ motion.turn @ above @ old.turn,
        old.scale * np.linalg.norm(motion.stretch @ above @ old.turn, axis=0),
    )


def under_parent(
    scene: Arrangement, name: str, space: Array, parent: str | None = None
) -> dict[str, Any]:
    """The ports that keep a node where it is, in another space, which may be a `parent`'s.

    Raises `EditError`."""
    if not scene.is_object(name):
        return {}
    if is_flat(space):
        raise EditError("The new parent is scaled to nothing, so nothing can keep its place there.")
    ports, old = scene.ports(name), scene.pose(name)
    between = np.linalg.inv(space) @ scene.space(name)
    new = Pose.of(between @ old._replace(scale=np.abs(old.scale)).matrix)
    is_own = name in scene.survey.lifts  # it stands on the ground under any parent
    lift = scene.lift(name, old.position) if is_own else scene.lift_under(parent, new.position)
    new = Pose(new.position - AXES[1] * lift, new.turn, new.scale * np.sign(old.scale))
    if turning_port(ports) in ("look_at", "direction"):  # it keeps pointing the same way
        new = new._replace(turn=_columns_at_one(between[:3, :3] @ old.turn))
    return values_for(ports, old, new, space)


def _columns_at_one(matrix: Array) -> Array:
    return matrix / np.maximum(np.linalg.norm(matrix, axis=0), 1e-12)


def _checked(scene: Arrangement, parent: str | None) -> Array:
    if is_flat(space := scene.matrix(parent)):
        raise EditError(f"{parent!r} is scaled to nothing, so what is under it can't be moved.")
    return space


def children_held(scene: Arrangement, pending: Pending) -> Pending:
    """Some new ports, and those that keep their nodes' children where they are in the world."""
    moved, held = scene.moved(pending), dict(pending)
    for parent in pending:
        for child in scene.graph.children_of(parent):
            if values := under_parent(scene, child, moved.matrix(parent)):
                held[child] = values
    return held
