"""Where a node puts its object, and which ports to write to put it elsewhere.

It goes by the ports' names, so a project's own node types have gizmos too: `position`, `scale`,
and the first of `rotation`, `yaw`, `look_at` and `direction`.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from .ports import Ports
from .space import (
    AXES,
    Array,
    aimed,
    angles_of,
    from_angles,
    size_of,
    turn_of,
    vector,
    wrapped,
)

TURNING = ("rotation", "yaw", "look_at", "direction")
_MODEL_SCALE = "scene.crowd"  # its `scale` is that of each agent, and not its own
_SAME = 1e-7


class Pose(NamedTuple):
    """Relative to the parent."""

    position: Array
    turn: Array  # (3, 3)
    scale: Array

    @classmethod
    def of(cls, matrix: Array) -> "Pose":
        """The nearest to a (4, 4) matrix, whose shear is lost. A mirror is put in X."""
        scale = np.linalg.norm(matrix[:3, :3], axis=0)
        scale[0] *= -1 if np.linalg.det(matrix[:3, :3]) < 0 else 1
        turn = turn_of(matrix[:3, :3] / np.where(scale, scale, 1))
        return cls(matrix[:3, 3].copy(), turn if np.linalg.det(turn) > 0 else -turn, scale)

    @property
    def matrix(self) -> Array:
        """It scales, turns and moves."""
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.turn * self.scale, self.position
        return matrix

    def holding(self, inner: "Pose") -> "Pose":
        """Where a prefab's outer object is, if this is where the prefab is placed."""
        position = self.position + self.turn @ (self.scale * inner.position)
        return Pose(position, self.turn @ inner.turn, self.scale * inner.scale)

    def placing(self, inner: "Pose") -> "Pose":
        """Where a prefab is placed, if this is where its outer object is."""
        turn, scale = self.turn @ inner.turn.T, self.scale / np.where(inner.scale, inner.scale, 1)
        return Pose(self.position - turn @ (scale * inner.position), turn, scale)

    def inner(self, whole: "Pose") -> "Pose":
        """The inverse of `holding`."""
        scale = np.where(self.scale, self.scale, 1)
        position = (whole.position - self.position) @ self.turn / scale
        return Pose(position, self.turn.T @ whole.turn, whole.scale / scale)


REST = Pose(np.zeros(3), AXES, np.ones(3))


def turning_port(ports: Ports) -> str:
    """The port that turns a node, if it has one."""
    return next((port for port in TURNING if port in ports and is_placed(ports)), "")


def can_scale(ports: Ports) -> bool:
    """Whether a node has a scale of its own."""
    return "scale" in ports and ports.type != _MODEL_SCALE


def is_placed(ports: Ports) -> bool:
    """Whether it stands somewhere. A modifier's `rotation`, say, is not its own."""
    return "position" in ports or "direction" in ports


def pose_of(ports: Ports, built: Pose = REST) -> Pose:
    """`built` has the parts that the file doesn't spell out, such as those of wired ports."""
    position = _or(ports.vector("position"), built.position)
    scale = _or(ports.vector("scale") if can_scale(ports) else None, built.scale)
    port, turn = turning_port(ports), built.turn
    if port == "yaw":
        turn = turn if (yaw := ports.number(port)) is None else from_angles([0, yaw, 0])
    elif (given := ports.vector(port)) is not None:
        is_angles = port == "rotation"
        turn = from_angles(given) if is_angles else aimed(given - position * (port == "look_at"))
    return Pose(position, turn, scale)


def values_for(ports: Ports, old: Pose, new: Pose, space: Array) -> dict[str, Any]:
    """What to write for a new pose, or as near as the ports allow. `space` is the parent's.

    Raises `EditError` if that would replace a wire.
    """
    stretch = float(np.linalg.norm(space[:3, :3], axis=0).max())
    digits = 3 + max(0, round(math.log10(stretch or 1)))  # a millimetre, in the world
    has_moved, has_turned, has_grown = (
        bool(np.abs(a - b).max() > _SAME) for a, b in zip(old, new, strict=True)
    )
    values: dict[str, Any] = {}
    if has_moved and "position" in ports:
        values |= ports.changed("position", new.position, digits)
    if has_grown and can_scale(ports):
        smallest = float(np.abs(new.scale).min()) or 1
        values |= ports.changed("scale", new.scale, 3 + max(0, -round(math.log10(smallest))))
    port = turning_port(ports)
    if port == "look_at" and (has_turned or (has_moved and not ports.is_wired(port))):
        reach = size_of(_or(ports.vector(port), old.position) - old.position) or 1.0
        values |= ports.changed(port, new.position - reach * new.turn[:, 2], digits)
    elif has_turned and port == "direction":
        values |= ports.changed(port, -new.turn[:, 2])
    elif has_turned and port == "yaw":
        turn = new.turn
        heading = math.degrees(math.atan2(turn[0, 2] - turn[2, 0], turn[0, 0] + turn[2, 2]))
        values |= ports.changed(port, _spelled(heading, ports.number(port) or 0.0), 2)
    elif has_turned and port == "rotation":
        near = _or(ports.vector(port), np.zeros(3))
        values |= ports.changed(port, _spelled(angles_of(new.turn, near), near), 2)
    return values


def _spelled(angles: Any, written: Any) -> Array:
    """An angle of 270 that stays isn't made -90."""
    return vector(np.where(np.abs(wrapped(angles - written)) < 1e-6, written, angles))


def _or(value: Array | None, otherwise: Array) -> Array:
    return otherwise if value is None else value
