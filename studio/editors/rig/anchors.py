"""Putting objects on joints, and moving those that are on one."""

import posixpath
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from ....graphs import EditError
from ....runtime.object_paths import is_within
from ..scene.arrangement import Pending
from ..scene.edits import SceneChanges, refuse_copies
from ..scene.gizmo import Motion
from ..scene.space import Array, angles_of, is_flat, placed, turn_of, vector
from ..scene.transforming import after_motion, moved_pose
from .tableau import Tableau, node_at

ANCHOR = "scene.anchor"


def joints_for(tableau: Tableau, names: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each figure and joint that some nodes could be anchored to."""
    own = [tableau.written.path(name) for name in names]
    for path in tableau.written.survey.rigging.rigged:
        armature = tableau.armature(path)
        if armature and not any(is_within(path, each) for each in own):
            yield from ((path, joint) for joint in armature.names)


def anchor(changes: SceneChanges, names: Collection[str], figure: str, joint: str) -> None:
    """An object that has an anchor keeps it, with its offset. Raises `EditError`."""
    scene = changes.scene
    refuse_copies(scene, names)
    for name in names:
        path = scene.path(name)
        # A path within one tree holds wherever a prefab of it is placed.
        is_kin = path.partition("/")[0] == figure.partition("/")[0]
        keys = {"target": posixpath.relpath(f"/{figure}", f"/{path}") if is_kin else figure}
        keys["joint"] = joint
        children = scene.graph.children_of(name)
        if former := next((n for n in children if scene.graph.nodes[n].type == ANCHOR), None):
            changes.write({former: keys})
        else:
            changes.add_plain(f"{name}_anchor", ANCHOR, name, keys)


def is_anchored(tableau: Tableau, name: str) -> bool:
    """Whether a node's object shows on a joint."""
    path = tableau.written.path(name)
    return bool(tableau.tether(path)) and tableau.frame_of(path) is not None


def after_pull(tableau: Tableau, names: Collection[str], pivot: Array, motion: Motion) -> Pending:
    """As `after_motion`, but an anchored object moves and turns by its anchor's ports."""
    scene, anchored = tableau.scene, [name for name in names if is_anchored(tableau, name)]
    changes = after_motion(scene, [name for name in names if name not in anchored], pivot, motion)
    for name in anchored:
        path, space = scene.path(name), scene.space(name)
        tether, frame = tableau.tether(path), tableau.frame_of(path)
        if (
            not (tether and (node := node_at(scene, tether.path)))
            or frame is None
            or is_flat(frame)
        ):
            raise EditError(f"{name!r} is anchored inside its prefab. Open that to move it.")
        new, ports = moved_pose(space, scene.object_pose(name), pivot, motion), scene.ports(node)
        offset = placed(np.linalg.inv(frame) @ space, new.position)
        values: dict[str, Any] = ports.changed("offset", offset)
        if tether.turns:
            turn = turn_of(frame).T @ turn_of(space) @ new.turn
            values |= ports.changed("rotation", angles_of(turn, vector(tether.rotation)), 2)
        own = after_motion(scene, [name], pivot, motion).get(name, {})
        taken = ("position", "rotation") if tether.turns else ("position",)
        own = {port: each for port, each in own.items() if port not in taken}
        changes |= {each: given for each, given in ((node, values), (name, own)) if given}
    return changes
