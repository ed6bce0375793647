"""The API for writing the nodes of `animation` graphs, which work on a whole cast at once.

A wired `Floats` is an array (n,), and a wired `Vec3s` is (n, 3). A typed one is a single value,
which broadcasts. A pose that a node is given must not be changed.
"""

from typing import Annotated, Any

from ..runtime.animation import poses
from ..runtime.animation.pose_nodes import CastNode, PoseNode
from ..runtime.animation.poses import blend, matrices
from ..runtime.animation.stage import Posing, Stage
from .port_types import FLOAT, VEC3, Plain
from .ports import Refers, Setting

POSE = Plain("pose", poses.Pose)

Pose = Annotated[poses.Pose, POSE]
Floats = Annotated[Any, FLOAT]
Vec3s = Annotated[Any, VEC3]
# `wirework check` holds these against the model.
Joint = Annotated[str, Setting, Refers("joint")]
Joints = Annotated[list[str], Setting, Refers("joint")]
Morph = Annotated[str, Setting, Refers("morph")]

__all__ = [
    "CastNode",
    "Floats",
    "Joint",
    "Joints",
    "Morph",
    "Pose",
    "PoseNode",
    "Posing",
    "Stage",
    "Vec3s",
    "blend",
    "matrices",
]
