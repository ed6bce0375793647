"""What a scene's code describes. A game copies it: once for its scene, and at each spawn."""

import importlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from .actor import Actor
from .graph import Graph
from .world import GameObject, World

Scene = Callable[[], Callable[["Place"], object]]


class Attachment(NamedTuple):
    """A graph that drives an object."""

    owner: GameObject
    name: str
    graph: type[Actor]
    inputs: dict[str, Any]


class Blueprint:
    """A scene's objects, in a world of their own, and the graphs that go with them."""

    def __init__(self, scene: Scene, group: str = "") -> None:
        """`group` names an object to put round all the others."""
        self.world = World()
        self.attachments: list[Attachment] = []
        scene()(Place(self, parent=self.world.add(group) if group else None))

    def handles(
        self,
        world: World,
        name: str = "",
        parent: GameObject | None = None,
        kept: Callable[[str], GameObject | None] = lambda path: None,
    ) -> dict[GameObject, GameObject]:
        """The object of another world that stands for each one here, parents first.

        Unless `kept` gives it, it is not in that world yet. `name` is for the outermost one.
        """
        copies: dict[GameObject, GameObject] = {}
        for original in self.world.objects:
            above = copies[original.parent] if original.parent else parent
            own = original.name if original.parent else name or original.name
            copy = world._stand_in(original, own, above)
            copies[original] = kept(copy.path) or copy
        return copies


@dataclass(frozen=True)
class Place:
    """Where in a scene one of its nodes puts its object."""

    _blueprint: Blueprint
    name: str = ""
    parent: GameObject | None = None

    def at(self, name: str, parent: GameObject | None = None) -> "Place":
        """The place of one node of the scene."""
        return Place(self._blueprint, name, parent or self.parent)

    def add(self, **components: Any) -> GameObject:
        """Makes the object. The keywords are those of `World.add`."""
        return self._blueprint.world.add(self.name, self.parent, **components)

    def attach(self, graph: type[Actor], /, **inputs: Any) -> None:
        """Has a graph start on the parent object, once all the scene's objects are in place."""
        if self.parent is None:
            raise ValueError(f"{self.name!r} is attached to nothing")
        self._blueprint.attachments.append(Attachment(self.parent, self.name, graph, inputs))


def prefabs_of(scene: Scene) -> dict[str, Blueprint]:
    """All that can be spawned in a game of a scene, by file. Each has one outermost object."""
    found: dict[str, Blueprint] = {}
    pending = [scene]
    while pending:
        for source, prefab in _named_by(pending.pop()):
            if source not in found:
                found[source] = blueprint = Blueprint(prefab)
                if sum(each.parent is None for each in blueprint.world.objects) != 1:
                    stem = PurePosixPath(source).name.partition(".")[0]
                    found[source] = Blueprint(prefab, group=stem or "group")
                pending.append(prefab)
    return found


def _named_by(scene: Scene) -> Iterator[tuple[str, Any]]:
    for source, name in getattr(scene, "PREFABS", {}).items():
        module = importlib.import_module(f".{name}", scene.__module__.rpartition(".")[0])
        for each in vars(module).values():
            if isinstance(each, type) and issubclass(each, Graph) and source == each.SOURCE:
                yield source, each
