"""The changes that the scene editor makes to a file. Each raises `EditError` to refuse."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from ....compiler.kinds.scene.contents import TABLE, prefab_of
from ....compiler.kinds.scene.prefabs import plain_ports
from ....compiler.workspace import Workspace
from ....graphs import EditError, Node
from ....graphs.fragments import copy_nodes, paste_nodes, read_fragment
from ...diagram.boxes import node_box
from ...diagram.changes import Changes
from ...diagram.offers import Offer
from .arrangement import Arrangement, Pending, is_attachment, node_of
from .copies import CopyChanges
from .ports import Ports, Values
from .poses import pose_of, values_for
from .space import Array, is_flat, placed
from .transforming import under_parent

OBJECT = "scene.object"


def write_ports(changes: Changes, name: str, values: Values, order: Sequence[str]) -> None:
    """A new key goes after the last of those that the node's type lists before it."""
    for port, value in values.items():
        if value is None or changes.edit.get(("nodes", name, port)) is not None:
            changes.set(name, (port,), value)
        else:
            changes.set(name, (port,), None)  # which brings an older node up to date
            keys = list(changes.edit.get(("nodes", name)))
            earlier = {"type", "version", "doc", *takewhile(port.__ne__, order)}
            last = max(index for index, key in enumerate(keys) if key in earlier)
            changes.edit.set(("nodes", name, port), value, [port, *keys[last + 1 :]])


def refuse_copies(scene: Arrangement, names: Collection[str]) -> None:
    """Raises `EditError` for a row of a table, unless the table's node is there too."""
    for name in names:
        if scene.is_copy(name) and node_of(name) not in names:
            raise EditError(
                f"{name!r} is a row of {scene.boxes[node_of(name)].keys.get(TABLE)}, so here it "
                "can only be moved, turned, scaled, duplicated or deleted."
            )


class SceneChanges:
    """One step of undo. `moves` gains the old and new path of each object that changes parents."""

    def __init__(self, changes: Changes, scene: Arrangement, workspace: Workspace) -> None:
        self._changes, self.edit, self.scene = changes, changes.edit, scene
        self.copies = CopyChanges(workspace, scene)
        self.moves: dict[str, str] = {}

    def write(self, pending: Pending) -> None:
        """Gives some nodes' ports their values, or with None their defaults."""
        for name, values in pending.items():
            if self.scene.is_copy(name):
                self.copies.write(name, values)
            else:
                write_ports(self._changes, name, values, list(self.scene.ports(name).inputs))

    def aim(self, camera: str | None, position: Array, target: Array) -> None:
        """Stands a camera at one point of the world, looking at another."""
        if camera is None or is_flat(space := self.scene.space(camera)):
            raise EditError("There is no camera to move. Add one with Tab.")
        ports, inverse = self.scene.ports(camera), np.linalg.inv(space)
        values = ports.changed("position", placed(inverse, position))
        self.write({camera: values | ports.changed("look_at", placed(inverse, target))})

    def add(
        self, offer: Offer, parent: str | None, at: Array | None = None, keys: Values | None = None
    ) -> str:
        """Adds a node, at a point of the world if it can stand at one, and returns its name."""
        if parent is None and is_attachment(offer.node_type):
            raise EditError(f"{offer.name!r} needs an object to act on. Drop it on one.")
        self._check_parent(parent)
        name, space = offer.name, self.scene.matrix(parent)
        keys = {**({"version": offer.version} if offer.version > 1 else {}), **(keys or {})}
        if at is not None and not is_flat(space) and not is_attachment(offer.node_type):
            node_type = offer.node_type
            if node_type and (prefab := prefab_of(node_type)):  # only a placed one has its ports
                node_type = dataclasses.replace(node_type, inputs=plain_ports(prefab))
            ports = Ports(node_box(Node(name, offer.type, {}, offer.version), node_type, ""))
            old = pose_of(ports)
            position = placed(np.linalg.inv(space), at)
            position[1] -= self.scene.lift_under(parent, position)
            new = old._replace(position=position)
            keys |= values_for(ports, old, new, space)
        return self.add_plain(name, offer.type, parent, keys)

    def add_plain(self, wanted: str, node_type: str, parent: str | None, keys: Values) -> str:
        """Adds a node with just these keys, and returns its name."""
        self.edit.add_node(name := self.edit.free_name(wanted), node_type, keys)
        self._list(parent, [name])
        return name

    def remove(self, names: Collection[str]) -> None:
        """Removes nodes, and all that is under them."""
        scene = self.scene
        family = [*scene.walk(outer := scene.outermost(names))]
        for name in [*reversed(family), *sorted(set(names) - set(family))]:
            if not scene.is_copy(name):
                self.edit.remove_node(name)
            elif name in outer:
                self.copies.remove(name)

    def reparent(self, names: Collection[str], parent: str | None, before: str = "") -> None:
        """Lists nodes under a parent, ahead of one of its children or last. They stay in place."""
        scene = self.scene
        refuse_copies(scene, names := scene.outermost(names))
        self._check_parent(parent)
        if parent and (inside := set(names) & {parent, *scene.ancestors(parent)}):
            raise EditError(f"{inside.pop()!r} can't be put inside itself.")
        siblings = scene.graph.children_of(parent) if parent else []
        later = siblings[siblings.index(before) :] if before in siblings else []
        for name in names:
            if scene.graph.parents.get(name) != parent:
                self._rehome(name, parent, scene.matrix(parent), parent and scene.path(parent))
        self._list(parent, names, next((each for each in later if each not in names), ""))

    def group(self, names: Collection[str]) -> str:
        """Puts objects under a new one, which stands amid them, and returns its name.

        What acts on an object stands for that one, since it would otherwise act on the group.
        """
        scene = self.scene
        owners = [
            name if is_free_standing(scene.boxes[name].subtitle) else scene.parent(name) or name
            for name in names
        ]
        if not (names := [name for name in scene.outermost(owners) if scene.is_object(name)]):
            raise EditError("Select the objects to group.")
        refuse_copies(scene, names)
        lines = [scene.ancestors(name) for name in names]
        parent = next((each for each in lines[0] if all(each in line for line in lines)), None)
        if is_flat(space := scene.matrix(parent)):
            raise EditError(f"{parent!r} is scaled to nothing.")
        origins = placed(np.linalg.inv(space), np.array([scene.origin(name) for name in names]))
        centre = origins.mean(axis=0)
        centre[1] = origins[:, 1].min()  # so that it stands on the ground if they do
        centre[1] -= (lift := scene.lift_under(parent, centre))
        position = [int(each) if each == int(each) else each for each in centre.round(2).tolist()]
        group = self.edit.free_name("group")
        self.edit.add_node(group, OBJECT, {"position": position} if any(position) else {})
        self._list(parent, [group], names[0])
        inner = space.copy()
        inner[:3, 3] = placed(space, np.add(position, (0, lift, 0)))
        path = f"{scene.path(parent)}/{group}" if parent else group
        for name in names:
            self._rehome(name, group, inner, path)
        self._list(group, names)
        return group

    def ungroup(self, names: Collection[str]) -> list[str]:
        """Gives objects' children to their parents, and removes those that were only groups."""
        scene, freed = self.scene, []
        refuse_copies(scene, names)
        for group in scene.outermost(names):
            children, parent = scene.graph.children_of(group), scene.graph.parents.get(group)
            leaving = [name for name in children if is_free_standing(scene.boxes[name].subtitle)]
            for name in leaving:
                self._rehome(name, parent, scene.matrix(parent), parent and scene.path(parent))
            self._list(parent, leaving, group)
            node = scene.graph.nodes[group]
            is_bare = node.type == OBJECT and node.keys.keys() <= {"position", "rotation", "scale"}
            if leaving and leaving == children and is_bare:
                self.edit.remove_node(group)
            freed += leaving
        if not freed:
            raise EditError("Select an object that has others under it.")
        return freed

    def duplicate(self, names: Collection[str]) -> list[str]:
        """Each copy comes after its original, and reads what that reads."""
        scene = self.scene
        outer = scene.outermost(names)
        rows = [self.copies.duplicate(name) for name in outer if scene.is_copy(name)]
        if not (names := [name for name in outer if not scene.is_copy(name)]):
            return rows
        copies = self._paste(copy_nodes(scene.graph, names, keep_sources=True))
        for name in names:
            if parent := scene.graph.parents.get(name):
                siblings = list(self.edit.get(("nodes", parent, "children")))
                self._list(parent, [copies[name]], [*siblings, ""][siblings.index(name) + 1])
        return [*rows, *(copies[name] for name in names)]

    def paste(self, text: str, selected: str | None) -> list[str]:
        """Objects go beside the selected one. Graphs and components go under it."""
        fragment, scene = read_fragment(text), self.scene
        if fragment.kind not in ("", "scene"):
            raise EditError(f"The copied nodes are of a {fragment.kind} graph, not of a scene.")
        copies, outer = self._paste(text), [n for n in fragment.nodes if n not in fragment.parents]
        selected = selected and node_of(selected)
        above = scene.graph.parents.get(selected or "")
        owner = selected if selected and scene.is_object(selected) else above
        sources = {wire.node for wire in fragment.wires()}
        for name in outer:
            node = fragment.nodes[name]
            if name not in sources or node.type.startswith("scene."):
                self._list(above if is_free_standing(node.type) else owner, [copies[name]])
        return [copies[name] for name in outer]

    def _paste(self, text: str) -> Mapping[str, str]:
        """The canvas finds places for the new nodes, as it does for typed ones."""
        had_layout = self.edit.get(("layout",)) is not None
        copies = paste_nodes(self.edit, read_fragment(text), (0, 0))
        for name in copies.values():
            self.edit.unset(("layout", name))
        if not had_layout:
            self.edit.unset(("layout",))
        return copies

    def _check_parent(self, parent: str | None) -> None:
        refuse_copies(self.scene, [parent] if parent else [])
        if parent and not self.scene.is_object(parent):
            raise EditError(f"{parent!r} is no object, so it can't have children.")

    def _rehome(self, name: str, parent: str | None, space: Array, path: str | None) -> None:
        scene = self.scene
        if parent is None and is_attachment(scene.boxes[name].node_type):
            raise EditError(f"{name!r} needs an object to act on.")
        self.write(
            {name: under_parent(scene, name, space, parent if parent in scene.boxes else None)}
        )
        self.moves[scene.path(name)] = f"{path}/{name}" if path else name
        if former := scene.graph.parents.get(name):
            self._unlist(former, [name])

    def _unlist(self, parent: str, names: Collection[str]) -> None:
        location = "nodes", parent, "children"
        for index, child in reversed(list(enumerate(self.edit.get(location) or ()))):
            if child in names:
                self.edit.unset((*location, index))
        if self.edit.get(location) == []:
            self.edit.unset(location)

    def _list(self, parent: str | None, names: Sequence[str], before: str = "") -> None:
        if parent is None or not names:
            return
        self._unlist(parent, names)
        children: Any = self.edit.get(("nodes", parent, "children"))
        if isinstance(children, list):
            index = children.index(before) if before in children else len(children)
            children[index:index] = names
        else:
            self.edit.set(("nodes", parent, "children"), list(names))


_FREE_STANDING = {
    f"scene.{word}"
    for word in (
        *("object", "crowd", "trigger", "path_map", "camera", "sound"),
        *("sky", "sun", "ambient", "point_light", "spot_light"),
        *("probe", "fog", "fog_volume", "region", "portal"),
        *("terrain", "on_ground", "vegetation", "wind"),
        *("water", "river", "sky"),
    )
}


def is_free_standing(node_type: str) -> bool:
    """Whether a type means something with no parent. Components and attached graphs don't."""
    if node_type.startswith("scene.") and not node_type.lower().endswith(".toml"):
        return node_type in _FREE_STANDING
    return not node_type.lower().endswith(".graph.toml")
