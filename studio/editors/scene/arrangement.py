"""A scene's objects, where its file puts them.

Poses come from the file, so they are right at once, also while the scene doesn't compile. What only
its code knows comes from the last build that ran, as a `Survey`.
"""

import functools
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from pyglm import glm

from ....compiler.kinds.scene.contents import is_attached
from ....compiler.units import Unit
from ....graphs import GraphFile
from ....nodes.node_types import NodeType
from ....runtime.terrain import Land
from ....runtime.terrain.lands import ground_heights
from ....runtime.visibility.regions import Zone
from ...diagram.model import Box
from .ports import Ports, Values
from .poses import REST, Pose, pose_of
from .solids import Ground, Solid
from .space import Array, is_flat, placed

Pending = Mapping[str, Values]  # by node
ON_GROUND = "scene.on_ground"


class Piece(NamedTuple):
    """A model that a node shows: its own, or one of its prefab's."""

    solid: Solid
    matrix: Array  # in the space of the node's object


class Inside(NamedTuple):
    """A physics graph that a node's prefab attaches."""

    source: str
    matrix: Array  # of its object, in the space of the node's
    inputs: Mapping[str, Any]  # the numbers and vectors that it is given, by their keywords


class Tether(NamedTuple):
    """An anchor that holds its parent to a joint."""

    path: str  # its own
    target: str
    joint: str
    offset: Any
    rotation: Any
    turns: bool


@dataclass(frozen=True)
class Rigging:
    """What posing needs to know of a scene's objects, by their paths."""

    models: Mapping[str, str] = field(default_factory=dict)  # of the nodes' own, and the rigged
    rigged: Collection[str] = ()
    tethers: Mapping[str, Tether] = field(default_factory=dict)
    # Inside prefabs, those of the rigged and the anchored, and of what is above them.
    poses: Mapping[str, Pose] = field(default_factory=dict)
    resting: dict[str, Any] = field(default_factory=dict)  # a memo of `Tableau`'s


@dataclass(frozen=True)
class Survey:
    """What running a scene's code gave, by node."""

    poses: Mapping[str, Pose] = field(default_factory=dict)
    pieces: Mapping[str, list[Piece]] = field(default_factory=dict)
    inners: Mapping[str, Pose] = field(default_factory=dict)  # of prefabs' outer objects, in them
    outlines: Mapping[str, Array] = field(default_factory=dict)  # of colliders, in nodes' spaces
    graphs: Mapping[str, list[Inside]] = field(default_factory=dict)
    rigging: Rigging = field(default_factory=Rigging)
    # Regions and portals, each with its matrix in its node's space, and the rest of its path.
    zones: Mapping[str, list[tuple[Zone, Array, str]]] = field(default_factory=dict)
    # What the terrain adds to the Y of each that stands on it by a `scene.on_ground` of its own.
    lifts: Mapping[str, float] = field(default_factory=dict)


def node_of(name: str) -> str:
    """The node of the file that an object is, or whose table places it. See `copies.py`."""
    return name.partition("/")[0]


def is_prefab(node_type: NodeType | None) -> bool:
    """Whether a type is a scene's file."""
    return bool(
        node_type and isinstance(unit := node_type.definition, Unit) and unit.kind == "scene"
    )


def is_object(node_type: NodeType | None) -> bool:
    """Whether a node of a type makes an object, and so can have children."""
    return bool(node_type and ("Place" in node_type.needs or is_prefab(node_type)))


def is_attachment(node_type: NodeType | None) -> bool:
    """Whether a type is a graph that acts on its parent."""
    unit = node_type.definition if node_type else None
    is_physics = isinstance(unit, Unit) and unit.kind == "physics"
    return is_physics or bool(node_type and is_attached(node_type))


class Arrangement:
    """It never changes. `moved` gives the one that a drag would leave."""

    def __init__(
        self,
        graph: GraphFile,
        boxes: Mapping[str, Box],
        survey: Survey | None = None,
        pending: Pending | None = None,
    ) -> None:
        self.graph, self.boxes = graph, boxes
        self.survey, self.pending = survey or Survey(), pending or {}
        self._matrices: dict[str, Array] = {}
        self._poses: Mapping[str, Pose] = {}
        self._visible: Mapping[str, bool] = {}

    def moved(self, pending: Pending) -> "Arrangement":
        """With other values on some ports."""
        other = Arrangement(self.graph, self.boxes, self.survey, pending)
        stale = set(self.walk(pending.keys() | self.pending.keys()))
        other._matrices = {name: each for name, each in self._matrices.items() if name not in stale}
        other.names, other.shown, other.copies = self.names, self.shown, self.copies
        return other

    def posed(self, poses: Mapping[str, Pose], visible: Mapping[str, bool]) -> "Arrangement":
        """With some nodes elsewhere than their ports say, or shown or hidden."""
        other = self.moved(self.pending)
        other._poses, other._visible = poses, visible
        if visible:
            del other.shown
        for name in self.walk(poses):
            other._matrices.pop(name, None)
        return other

    @functools.cached_property
    def copies(self) -> dict[str, list[str]]:
        """Those of each node that has a table."""
        found: dict[str, list[str]] = {}
        for name in filter(self.is_copy, self.boxes):
            found.setdefault(node_of(name), []).append(name)
        return found

    def is_copy(self, name: str) -> bool:
        """Whether it is a row of a table, and no node."""
        return "/" in name and name not in self.graph.nodes

    def parent(self, name: str) -> str | None:
        """None at the top of the tree."""
        return node_of(name) if self.is_copy(name) else self.graph.parents.get(name)

    @functools.cached_property
    def names(self) -> list[str]:
        """The nodes of the tree, parents first. Data nodes aren't in it."""

        def belongs(name: str) -> bool:
            node_type = self.boxes[name].node_type
            is_known = node_type is not None and not self.graph.nodes[name].children
            return not is_known or is_object(node_type) or is_attachment(node_type)

        return list(
            self.walk(filter(belongs, sorted(self.graph.nodes.keys() - self.graph.parents)))
        )

    @functools.cached_property
    def shown(self) -> set[str]:
        """Those that aren't hidden or bypassed, nor under one that is."""
        hidden = [name for name in self.names if self.boxes[name].bypass or self.is_hidden(name)]
        return set(self.names) - set(self.walk(hidden))

    def is_hidden(self, name: str) -> bool:
        """Whether a node's own `visible` is off."""
        return self._visible.get(name, self.boxes[name].keys.get("visible")) is False

    def walk(self, names: Iterable[str]) -> Iterator[str]:
        """Some nodes, each followed by its descendants."""
        for name in names:
            yield name
            if not self.is_copy(name):
                yield from self.copies.get(name, ())
                yield from self.walk(self.graph.children_of(name))

    def ancestors(self, name: str) -> list[str]:
        """The nearest first."""
        parent = self.parent(name)
        return [parent, *self.ancestors(parent)] if parent else []

    def path(self, name: str) -> str:
        """That of a node's object."""
        return "/".join([*reversed(self.ancestors(name)), name.rpartition("/")[2]])

    def outermost(self, names: Collection[str]) -> list[str]:
        """Those of some nodes that are in the tree and under none of the others, in its order."""
        chosen = set(names)
        return [n for n in self.names if n in chosen and chosen.isdisjoint(self.ancestors(n))]

    def ports(self, name: str) -> Ports:
        """What a node's ports hold."""
        return Ports(self.boxes[name], self.pending.get(name))

    def is_object(self, name: str) -> bool:
        """Whether a node makes an object."""
        return is_object(self.boxes[name].node_type)

    def pose(self, name: str) -> Pose:
        """Relative to its parent. An attached graph is where its owner is."""
        if name in self._poses:
            return self._poses[name]
        if self.boxes[name].node_type and not self.is_object(name):
            return REST
        return pose_of(self.ports(name), self.survey.poses.get(name, REST))

    def object_pose(self, name: str) -> Pose:
        """It is `pose`, unless a prefab's outer object stands off the prefab's origin."""
        inner = self.survey.inners.get(name)
        return self.pose(name).holding(inner) if inner else self.pose(name)

    def matrix(self, name: str | None) -> Array:
        """From a node's own space to the world's. None stands for the scene."""
        if name is None:
            return np.eye(4)
        if name not in self._matrices:
            self._matrices[name] = self.space(name) @ self.object_pose(name).matrix
        return self._matrices[name]

    def space(self, name: str) -> Array:
        """From the space of a node's parent to the world's."""
        space = self.matrix(self.parent(name))
        if self._stands(name) and (lift := self.lift(name, self.pose(name).position)):
            space = space + np.outer(space[:, 1], (0, 0, 0, lift))
        return space

    def lift(self, name: str, position: Array) -> float:
        """What standing on a terrain would add to a node's Y, if that were its `position`."""
        if self.stands_children(parent := self.parent(name)):
            return self.lift_under(parent, position)
        if name not in self.survey.lifts:
            return 0.0
        now, then = (self._ground(parent, e) for e in (position, self.survey.poses[name].position))
        return self.survey.lifts[name] + (now or 0.0) - (then or 0.0)

    def lift_under(self, parent: str | None, position: Array) -> float:
        """Likewise, for any child of a node."""
        height = self._ground(parent, position) if self.stands_children(parent) else None
        if parent is None or height is None:
            return 0.0
        return height + (self.ports(parent).number("lift") or 0.0)

    def lands(self, name: str) -> list[Land]:
        """A node's terrains, or its prefab's, as the last build had them."""
        grounds = ((solid, at) for _, solid, at in self.pieces([name]) if isinstance(solid, Ground))
        poses = (
            (e.terrain, glm.mat4(*at.T.ravel().tolist())) for e, at in grounds if not is_flat(at)
        )
        return [Land(*each, self.path(name)) for each in poses]

    @functools.cached_property
    def _footholds(self) -> list[Land]:
        """A terrain that itself stands on the ground is left out, or it would lift itself."""
        pieces = self.survey.pieces.items()
        names = (n for n, each in pieces if any(isinstance(e.solid, Ground) for e in each))
        names = (n for n in names if n in self.boxes)
        still = (n for n in names if not any(map(self._stands, (n, *self.ancestors(n)))))
        return [land for name in still for land in self.lands(name)]

    def _stands(self, name: str) -> bool:
        return name in self.survey.lifts or self.stands_children(self.parent(name))

    def stands_children(self, name: str | None) -> bool:
        """Whether a node is a `scene.on_ground` that does."""
        box = self.boxes[name] if name else None
        return bool(box and box.subtitle == ON_GROUND and box.keys.get("stands") != "parent")

    def _ground(self, parent: str | None, position: Array) -> float | None:
        """Its Y above or below a position, both in a node's space."""
        point = placed(space := self.matrix(parent), position * (1, 0, 1))
        height = float(ground_heights(self._footholds, point))
        return (height - point[1]) / space[1, 1] if np.isfinite(height) and space[1, 1] else None

    def origin(self, name: str) -> Array:
        """Where a node is, in the world."""
        if name in self.survey.inners:
            return placed(self.space(name), self.pose(name).position)
        return self.matrix(name)[:3, 3]

    def pieces(self, names: Iterable[str]) -> Iterator[tuple[str, Solid, Array]]:
        """The models of some nodes, each with its node and its matrix in the world."""
        for name in names:
            for piece in self.survey.pieces.get(name, ()):
                yield name, piece.solid, self.matrix(name) @ piece.matrix

    def extent(self, names: Iterable[str]) -> Array:
        """Points round the models of some nodes and their descendants, or else their origins."""
        family = list(self.walk(names))
        points: list[Any] = [placed(at, solid.corners) for _, solid, at in self.pieces(family)]
        return np.concatenate(points or [[self.origin(name) for name in family] or [REST.position]])
