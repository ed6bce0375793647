"""The scene that a graph is tried in: the project's with its other graphs off, or an empty one."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from ...runtime import Actor, Context, Game, GameObject, Place, Settings, Vec3
from ...runtime.blueprints import Attachment, Blueprint, Scene
from ...runtime.modifiers.parts import Modifier, Orbit, Ride
from .stand_ins import Asked, holder_of

NEW_OBJECT, NO_SCENE = "/new", "/alone"  # no object's path starts with a slash
_SPACING = 3.0


class _SwitchedOff:
    """Makes graphs that run nothing. Their shared variables are there for others to use."""

    def __init__(self, graph: type[Actor]) -> None:
        self._graph, self._dormant = graph, graph._dormant
        self.WHILE_PAUSED = graph.WHILE_PAUSED

    def __call__(self, context: Context, **inputs: Any) -> Actor:
        context._is_dormant = True
        actor = self._graph(context, **inputs)
        actor.context._is_dormant = False
        return actor


class TriedGame(Game):
    """Its graphs find no levels, so that `level.*` nodes do nothing and the trial goes on."""

    def _open_level(self) -> None:
        self.world.levels = cast(Any, None)
        super()._open_level()


@dataclass
class Stage:
    """`home` is the path of the graph's object, `NEW_OBJECT`, `NO_SCENE`, or empty for the best."""

    graph: type[Actor]
    scene: Scene | None
    prefabs: Mapping[str, str]
    home: str
    named: Sequence[str]  # the objects that the graph names
    added: Sequence[str]  # and those that the user has asked for
    asked: Sequence[Asked]
    inputs: Mapping[str, Any] = field(default_factory=dict)  # which win over the scene's
    zeros: Mapping[str, Any] = field(default_factory=dict)  # for the inputs with no default
    modifiers: Mapping[str, bool] = field(default_factory=dict)  # of `named`: whether each rides

    def __post_init__(self) -> None:
        self.name = ""  # of the graph in the game, once that has been made
        self.shown: list[str] = []  # the paths of the objects that matter to it
        self.stand_ins: list[str] = []
        self._parts: dict[str, Modifier] = {}  # of the stand-ins for modifiers, by path
        attachments = Blueprint(self.scene).attachments if self.scene else []
        own = [each.owner.path for each in attachments if each.graph is self.graph]
        driven = [*own, *(each.owner.path for each in attachments)]
        self.homes = [*dict.fromkeys(driven), *[NEW_OBJECT] * bool(self.scene), NO_SCENE]
        if self.home not in self.homes:
            self.home = own[0] if own else NEW_OBJECT if self.scene else NO_SCENE

    def settings(self, tick_rate: int, actions: Mapping[str, Any]) -> Settings:
        """What a game of it starts from."""
        members = {
            "__module__": self.graph.__module__,  # beside which a game looks for the prefabs
            "PREFABS": self.prefabs,
            "__call__": lambda _, place: self._build(place),
        }
        scene: Any = type("Scene", (), members)
        return Settings("", scene, lambda: print, tick_rate, input=actions)

    def _build(self, place: Place) -> None:
        world, attachments = place._blueprint.world, place._blueprint.attachments
        if self.scene and self.home != NO_SCENE:
            self.scene()(place)
        here = (each for each in attachments if each.owner.path == self.home)
        own = next((each for each in here if each.graph is self.graph), None)
        others = (each for each in attachments if each is not own and not each.crowd)
        place._blueprint.crowds.clear()  # so a crowd's chart is tried as one agent
        attachments[:] = [each._replace(graph=_SwitchedOff(each.graph)) for each in others]
        is_new = self.home in (NEW_OBJECT, NO_SCENE)
        owner = world.find("self" if is_new else self.home) or world.add("self")
        name, inputs = (own.name, own.inputs) if own else ("graph.tried", {})  # no node has a dot
        place.at(name, owner).attach(self.graph, **{**self.zeros, **inputs, **self.inputs})
        self.name, self.shown, self.stand_ins = f"{owner.path}/{name}", [owner.path], []
        self._parts = {
            _resolved(written, owner): Ride() if rides else Orbit()
            for written, rides in self.modifiers.items()
        }
        for written in (*self.named, *self.added):
            is_relative, path = written.startswith("."), _resolved(written, owner)
            if path.startswith((".", "/")):
                continue
            # One that the scene should have, and lacks, must fail here as it would in the game.
            if written in self.added or self.home == NO_SCENE or (is_new and is_relative):
                self._stand_in(place, path)
            self.shown.append(path)
        self.shown += [thing.path for thing in world.objects if thing.tags]
        self.shown = [path for path in dict.fromkeys(self.shown) if world.find(path)]
        for path in [*self.stand_ins, *[owner.path] * is_new]:
            if (types := self._asked_of(path, owner)) and (thing := world.find(path)):
                # It comes first, since the graph may ask as it starts.
                holder: Any = _SwitchedOff(holder_of(types))
                attachments.insert(0, Attachment(thing, "stand.in", holder, {}))

    def _asked_of(self, path: str, owner: GameObject) -> dict[str, str]:
        """The type of each variable that an object may be asked for."""
        return {
            each.name: each.type
            for each in sorted(self.asked, key=lambda each: (each.is_read, bool(each.type)))
            if (path != owner.path if each.path is None else _resolved(each.path, owner) == path)
        }

    def _stand_in(self, place: Place, path: str) -> GameObject:
        """It is tagged with its own name, so that searches can find it too."""
        above, _, name = path.rpartition("/")
        if (thing := place._blueprint.world.find(path)) is None:
            parent = self._stand_in(place, above) if above else None
            thing = place.at(name, parent).add(tags=[name], part=parent and self._parts.get(path))
            if not above:
                outer = sum("/" not in each for each in self.stand_ins)
                thing.position = Vec3(_SPACING * outer, 0, _SPACING)
            self.stand_ins.append(path)
        return thing


def _resolved(written: str, owner: GameObject) -> str:
    return posixpath.normpath(posixpath.join(owner.path * written.startswith("."), written))
