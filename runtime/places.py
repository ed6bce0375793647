"""How a scene's code puts its objects, graphs and prefabs into a blueprint."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from .actor import Actor
from .maths import Color, Vec3, from_euler
from .scene_crowds import CrowdPlan
from .world import GameObject, World

if TYPE_CHECKING:
    from .animation.graph import AnimationGraph
    from .blueprints import Blueprint, Scene
    from .paths.surveys import Survey

Made = TypeVar("Made")
Ports = Mapping[str, Any]  # `node.port` stands for a port inside a prefab

# The ports that say where and how a prefab stands. Its other plain ports are its inputs.
PLACEMENT = ("position", "rotation", "scale", "visible", "tint")


class _Scope(NamedTuple):
    """What the scene round a prefab has changed in it."""

    overrides: Mapping[str, Ports]  # by node
    names: Mapping[str, str]  # its one outer object takes the name of the node that places it


@dataclass(frozen=True)
class Place:
    """Where in a scene one of its nodes puts its object."""

    _blueprint: "Blueprint"
    name: str = ""
    parent: GameObject | None = None
    _scope: _Scope = field(default=_Scope({}, {}), repr=False)

    def at(self, name: str, parent: GameObject | None = None) -> "Place":
        """The place of one node of the scene."""
        return Place(self._blueprint, name, parent or self.parent, self._scope)

    def add(self, **components: Any) -> GameObject:
        """Makes the object. The keywords are those of `World.add`."""
        return self._blueprint.world.add(self.name, self.parent, **components)

    def _forgo_model_colliders(self, thing: GameObject) -> None:
        """Import settings then give no collider to an object, nor to those below it."""
        self._blueprint.uncollided.add(thing)

    def add_path_map(self, image: str, width: float, survey: "Survey | None" = None) -> GameObject:
        """Makes the object that the scene's map is centred on."""
        self._blueprint.lay_ground(thing := self.add(), image, width, survey)
        return thing

    def add_crowd(self, plan: CrowdPlan, squad: str) -> GameObject:
        """Makes the object that a crowd's area is centred on. It has no model or tags itself."""
        thing = self.add(squad=squad)
        self._blueprint.crowds[thing] = plan
        return thing

    def put(
        self, node: Callable[..., Made], keyword: str = "", /, **ports: Any
    ) -> Made | GameObject:
        """Runs a node here, with any overrides. `keyword` is its `Place`, if that isn't first."""
        if (place := self._overridden(ports)) is None:
            return _left_out()
        return node(**{keyword: place}, **ports) if keyword else node(place, **ports)

    def attach(self, graph: type[Actor], /, **inputs: Any) -> None:
        """Has a graph start on the parent object, once all the scene's objects are in place."""
        if self.parent is None:
            raise ValueError(f"{self.name!r} is attached to nothing")
        if self._overridden(inputs):
            self._blueprint.attach(self.parent, self.name, graph, inputs)

    def animate(self, graph: "type[AnimationGraph]", /, **inputs: Any) -> None:
        """Has an animation graph pose the parent object's model."""
        if place := self._overridden(inputs):
            names = {each.keyword or name: name for name, each in graph.INPUTS.items()}
            place._add_animator(graph, {names[key]: value for key, value in inputs.items()})

    def _add_animator(self, graph: "type[AnimationGraph] | None", inputs: Ports) -> GameObject:
        from .animation.parts import Animator

        crowd = self.parent and self._blueprint.crowds.get(self.parent)
        if self.parent is None or not (model := crowd.model if crowd else self.parent.model):
            raise ValueError("it animates nothing. List it in the `children` of one with a `model`")
        if any(isinstance(each.part, Animator) for each in self.parent.children):
            raise ValueError(f"{self.parent.path!r} is animated already. Remove one of the two")
        thing = self.add(part=Animator(model, graph, inputs, is_for_crowd=bool(crowd)))
        self._blueprint.animators.append(thing)
        return thing

    def prefab(self, scene: "Scene", overrides: Ports | None = None, /, **ports: Any) -> GameObject:
        """Places a copy of a scene: as its one outer object, or else as a group round them."""
        ports |= overrides or {}
        if (place := self._overridden(ports)) is None:
            return _left_out()
        placement = {port: ports.pop(port) for port in PLACEMENT if port in ports}
        inner: dict[str, dict[str, Any]] = {}
        for key in [key for key in ports if "." in key]:
            node, _, port = key.partition(".")
            inner.setdefault(node, {})[port] = ports.pop(key)
        root = getattr(scene, "ROOT", None)
        above = place.parent if root else place.add()
        scope = _Scope(inner, {root: place.name} if root else {})
        scene()(Place(self._blueprint, "", above, scope), **ports)
        path = f"{place.parent.path}/{place.name}" if place.parent else place.name
        return _placed(self._blueprint.world.find(path) or place.add(), **placement)

    def prefabs(
        self,
        scene: "Scene",
        rows: Mapping[str, Ports],
        overrides: Ports | None = None,
        /,
        **ports: Any,
    ) -> GameObject:
        """Places a group, with a copy of a scene for each row of a table, by its name."""
        ports |= overrides or {}
        if (place := self._overridden(ports)) is None:
            return _left_out()
        group = _placed(
            place.add(), **{port: ports.pop(port) for port in PLACEMENT if port in ports}
        )
        for name, row in rows.items():
            place.at(name, group).prefab(scene, row, **ports)
        return group

    def _overridden(self, ports: dict[str, Any]) -> "Place | None":
        """Lays the overrides over a node's ports. Gives its place, or None if it is left out."""
        overrides, names = self._scope
        ports.update(overrides.get(self.name, ()))
        is_orphan = self.parent and self.parent._world is not self._blueprint.world
        if ports.pop("bypass", False) or is_orphan:
            return None
        return Place(self._blueprint, names.get(self.name, self.name), self.parent)


def _left_out() -> GameObject:
    """Stands for a bypassed object. Whatever is put under it is left out too."""
    return World().add("bypassed")


def _placed(
    thing: GameObject,
    position: Vec3 | None = None,
    rotation: Vec3 | None = None,
    scale: Vec3 | None = None,
    visible: bool = True,
    tint: Color | None = None,
) -> GameObject:
    """Moves the prefab's origin, and so keeps any pose that its outer object has of its own."""
    if scale is not None:
        thing.position, thing.scale = thing.position * scale, thing.scale * scale
    if rotation is not None:
        turn = from_euler(rotation)
        thing.position, thing.rotation = turn * thing.position, turn * thing.rotation
    if position is not None:
        thing.position += position
    if not visible:
        thing.visible = False
    if tint is not None:
        thing.tint *= tint
    return thing
