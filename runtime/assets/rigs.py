"""What can move in a model: its skeleton, morphs, moving meshes and clips. See docs/rigs.md.

A joint's matrix in the model's space is `base @ (its ancestors' transforms) @ (its own)`.
"""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .model import Floats, Indices, Material, Mesh, Part
from .transforms import composed

if TYPE_CHECKING:
    from .clips import Clip

Joints = NDArray[np.int32]

MAX_JOINTS = 30_000
MAX_MORPHS = 10_000


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Joints with unique names, each after its parent. There is at least one."""

    names: tuple[str, ...]
    parents: Joints  # -1 for a root, of which there may be several
    rest: Floats  # (joints, 10), in the parent's space: position, quaternion xyzw, scale
    base: Floats = field(default_factory=lambda: np.eye(4, dtype=np.float32))  # `scale` and `up`

    @functools.cached_property
    def numbers(self) -> dict[str, int]:
        """Each joint's place, by its name."""
        return {name: number for number, name in enumerate(self.names)}

    @functools.cached_property
    def rest_matrices(self) -> Floats:
        """Each joint at rest, in the model's space: (joints, 4, 4)."""
        matrices = composed(self.rest[:, :3], self.rest[:, 3:7], self.rest[:, 7:])
        for joint, parent in enumerate(self.parents.tolist()):
            matrices[joint] = (self.base if parent < 0 else matrices[parent]) @ matrices[joint]
        return matrices.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Morphs:
    """The weights that a pose has. One may drive targets in several meshes."""

    names: tuple[str, ...] = ()  # unique
    rest: Floats = field(default_factory=lambda: np.zeros(0, np.float32))


@dataclass(frozen=True, eq=False)
class MorphTarget:
    """What one morph adds, at a weight of 1, to the vertices that it changes."""

    slot: int  # among the rig's morphs
    vertices: Indices  # (n,), rising
    positions: Floats  # (n, 3), as are the others
    normals: Floats | None = None
    tangents: Floats | None = None


@dataclass(frozen=True, eq=False)
class Skin:
    """Which of its part's joints move each vertex, the weightiest first."""

    joints: NDArray[np.uint16]  # (vertices, 4 or 8 or …): places in the part's `joints`
    weights: Floats  # of the same shape. Each row adds up to 1

    def picked(self, vertices: NDArray[Any] | slice) -> "Skin":
        """That of some of its vertices, which may repeat."""
        return Skin(self.joints[vertices], self.weights[vertices])


@dataclass(frozen=True, eq=False)
class MovingPart:
    """A mesh that is morphed, and then placed by `joint matrices[joints] @ inverse_binds`.

    With a skin, each vertex blends those matrices. With none, the mesh is drawn whole at each.
    """

    mesh: Mesh  # as it was bound, with every morph at zero
    material: Material
    joints: Joints  # (k,): places in the skeleton
    inverse_binds: Floats  # (k, 4, 4)
    skin: Skin | None = None
    targets: tuple[MorphTarget, ...] = ()


@dataclass(frozen=True, eq=False)
class Rig:
    """A posed model is drawn as `parts` and `fixed`, in place of the model's own still parts.

    A file that holds only animation has neither.
    """

    skeleton: Skeleton
    morphs: Morphs = field(default_factory=Morphs)
    parts: tuple[MovingPart, ...] = ()
    fixed: tuple[Part, ...] = ()  # what no pose moves
    # By its place among the model's cameras or lights, the joint whose matrix it takes.
    cameras: Mapping[int, int] = field(default_factory=dict)
    lights: Mapping[int, int] = field(default_factory=dict)
    clips: Mapping[str, "Clip"] = field(default_factory=dict)  # by name, in the file's order
