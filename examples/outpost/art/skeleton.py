"""The skeleton that all the people share, and shapes that are weighted to it.

At rest every joint has the model's own axes: +X to the figure's left, +Y up and +Z ahead.
"""

from collections.abc import Callable

import numpy as np
from pyglm import glm
from shapes import Shape

SIDES = {"l": 1, "r": -1}

_MIDDLE = {
    "root": ("", 0, 0, 0),
    "hips": ("root", 0, 0.95, 0),
    "spine": ("hips", 0, 1.04, 0),
    "chest": ("spine", 0, 1.2, 0),
    "neck": ("chest", 0, 1.43, 0),
    "head": ("neck", 0, 1.51, 0),
    "crest": ("head", 0, 1.78, -0.03),
    "cape": ("chest", 0, 1.38, -0.17),
    "cape_middle": ("cape", 0, 1.1, -0.24),
    "cape_hem": ("cape_middle", 0, 0.82, -0.275),
}
_LEFT = {
    "upper_arm": ("chest", 0.23, 1.37, 0),
    "forearm": ("upper_arm", 0.28, 1.08, 0),
    "hand": ("forearm", 0.333, 0.773, 0),  # in the middle of the fist, which holds things along +Z
    "thigh": ("hips", 0.11, 0.92, 0),
    "shin": ("thigh", 0.11, 0.51, 0),
    "foot": ("shin", 0.11, 0.09, 0),
    "toe": ("foot", 0.11, 0.01, 0.13),
}
_ALL = _MIDDLE | {
    f"{name}_{end}": (parent if parent in _MIDDLE else f"{parent}_{end}", x * side, y, z)
    for end, side in SIDES.items()
    for name, (parent, x, y, z) in _LEFT.items()
}

JOINTS = list(_ALL)
PARENT = {name: parent for name, (parent, *_) in _ALL.items()}
REST = {name: glm.vec3(x, y, z) for name, (_, x, y, z) in _ALL.items()}

Weigh = Callable[[np.ndarray], dict[str, float]]  # each joint's share of a point


def offset(joint: str) -> glm.vec3:
    """From its parent, at rest."""
    return REST[joint] - REST[PARENT[joint] or joint]


def rigid(*joints: str) -> Weigh:
    """Everything follows these joints, in equal shares."""
    return lambda _: {each: joints.count(each) / len(joints) for each in joints}


def by_height(**spans: float | tuple[float, float]) -> Weigh:
    """Each joint, from the lowest, has all of a height or a span, and fades out to the next."""
    stops = [(y, joint) for joint, span in spans.items() for y in np.atleast_1d(span)]
    heights = [y for y, _ in stops]
    shares = {joint: [float(each == joint) for _, each in stops] for joint in spans}
    return lambda point: {j: float(np.interp(point[1], heights, s)) for j, s in shares.items()}


class Figure(Shape):
    """A shape with a skin. What is added follows the joints as `weigh` then says."""

    def __init__(self) -> None:
        super().__init__()
        self.weigh: Weigh = rigid("hips")

    def _weights(self, polygon: np.ndarray) -> np.ndarray:
        return np.array([[e.get(joint, 0.0) for joint in JOINTS] for e in map(self.weigh, polygon)])
