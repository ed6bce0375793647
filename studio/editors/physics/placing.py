"""What the move and rotate gizmos do to fields and probes, by the `Gizmo`s of their ports."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..scene.arrangement import Pending
from ..scene.eye import Eye
from ..scene.gizmo import Gizmo, Motion, Tool
from ..scene.marks import Subject
from ..scene.space import AXES, Array, angles_of, from_angles, placed, turn_of


def point_of(subject: Subject) -> dict[str, Array]:
    """The port that says where a node is, with its value, if one does and can be written."""
    return dict(list(_free(subject, "point").items())[:1])


def gizmo_of(subjects: Sequence[Subject], tool: Tool, eye: Eye, *, is_local: bool) -> Gizmo | None:
    """It is amid the nodes' points. Local axes are their object's. None if it has no use."""
    points = [point for each in subjects for point in point_of(each).values()]
    can_turn = len(points) > 1 or any(_free(e, "direction") or _angles(e) for e in subjects)
    if not (can_turn if tool == "rotate" else points):
        return None
    space, middle = subjects[0].space, np.mean(points or [subjects[0].anchor], axis=0)
    return Gizmo(tool, placed(space, middle), turn_of(space) if is_local else AXES, eye)


def after_motion(subjects: Sequence[Subject], pivot: Array, motion: Motion) -> Pending:
    """The ports that change, by node."""
    changes = {}
    for subject in subjects:
        space, ports, values = subject.space, subject.ports, dict[str, Any]()
        turn = space[:3, :3].T @ motion.turn @ space[:3, :3]
        for port, point in point_of(subject).items():
            moved = pivot + motion.turn @ (placed(space, point) - pivot) + motion.shift
            values |= ports.changed(port, placed(np.linalg.inv(space), moved), 2)
        for port, way in _free(subject, "direction").items():
            values |= ports.changed(port, turn @ way)
        for port, angles in _angles(subject).items() if not np.allclose(turn, AXES) else ():
            values |= ports.changed(port, angles_of(turn @ from_angles(angles), angles), 2)
        if values:
            changes[ports.name] = values
    return changes


def _free(subject: Subject, shape: str) -> dict[str, Array]:
    ports = subject.ports.inputs.values()
    return _values(subject, [p.name for p in ports if p.gizmo and p.gizmo.shape == shape])


def _angles(subject: Subject) -> dict[str, Array]:
    return _values(subject, [p.gizmo.turn for p in subject.ports.inputs.values() if p.gizmo])


def _values(subject: Subject, ports: list[str]) -> dict[str, Array]:
    values = {port: subject.ports.vector(port) for port in ports if port not in subject.fixed}
    return {port: value for port, value in values.items() if value is not None}
