"""The motions, inputs, joints, morphs and marks that a project's animated objects have."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..runtime.assets.files import AssetError
from ..runtime.assets.rigs import Rig
from ..runtime.object_paths import whole_path
from .kinds.scene.animators import is_animator, models_in
from .kinds.scene.contents import is_attached
from .kinds.scene.placed import placed_in
from .places import path_of
from .units import Unit, with_subgraphs


@dataclass
class Offer:
    """The names of each sort that one object has. A sort that is missing can't be known."""

    names: dict[str, set[str]] = field(default_factory=dict)
    graph: Unit | None = None  # that animates it

    def lacks(self, sort: str, name: str) -> bool:
        if sort not in self.names:
            return False
        if sort == "joint":
            from ..runtime.animation.poses import Finder

            return Finder([*self.names[sort]]).find(name) is None
        return name not in self.names[sort]


def marks_in(units: Iterable[Unit], root: Path) -> set[str]:
    """The events that animation can send, in the scenes among some graphs."""
    offers = (each for scene in animated_scenes(units) for each in offers_in(scene, root).values())
    return {mark for offer in offers for mark in offer.names.get("mark", ())}


class Reach:
    """Tells which animators a project's logic acts on."""

    def __init__(self, units: Iterable[Unit], root: Path) -> None:
        self._scenes = {each: offers_in(each, root) for each in animated_scenes(units)}

    def takers(self, unit: Unit, path: object, name: str) -> set[Unit | None]:
        """The graphs whose input a node of this unit may set. None is a `scene.animation`."""
        meant = [
            offer_at(offers, whole_path(home, path), "input")
            for scene, offers in self._scenes.items()
            if isinstance(path, str) and path
            for home in homes_of(unit, scene)
        ]
        if not (meant and all(meant)):
            meant = [each for offers in self._scenes.values() for each in offers.values()]
        return {each.graph for each in meant if each and not each.lacks("input", name)}


def animated_scenes(units: Iterable[Unit]) -> list[Unit]:
    """The scenes among some graphs that compile, and have an animator."""
    return [
        scene
        for scene in units
        if scene.kind == "scene" and scene.code
        if any(is_animator(e) for unit in with_subgraphs([scene]) for e in unit.nodes.values())
    ]


def homes_of(unit: Unit, scene: Unit) -> Iterator[str]:
    """The objects that run a graph, alone or inside another."""
    users = {each for each in with_subgraphs([scene]) if unit in with_subgraphs([each])}
    graphs = placed_in(scene, lambda each: is_attached(each) and each.definition in users)
    return (each.parent for each in graphs)


def offer_at(offers: Mapping[str, Offer], path: str, sort: str) -> Offer | None:
    """As a game finds it: the object's own, or else its nearest descendant's."""
    if path in offers:
        return offers[path] if sort in offers[path].names else None
    below = (each for each in offers if each.startswith(f"{path}/") and sort in ("motion", "input"))
    return offers.get(min(below, key=lambda each: each.count("/"), default=""))


def offers_in(scene: Unit, root: Path) -> dict[str, Offer]:
    """By the path of each animated object."""
    from .kinds.animation.facts import facts_of

    models, found, made = models_in(scene), {}, dict[object, Offer]()
    for animator in placed_in(scene, is_animator):
        key = graph, model = animator.type.definition, models.get(animator.parent)
        if key not in made:
            names = made.setdefault(key, offer_of(rig := rig_of(model, root))).names
            if isinstance(graph, Unit):
                made[key].graph, facts = graph, facts_of(graph)
                names |= {"motion": {*facts.motions}, "mark": {*facts.marks}}
                names["input"] = {*graph.interface.inputs, *facts.variables}
            elif rig:
                marks = {name for clip in rig.clips.values() for _, name in clip.marks}
                names |= {"motion": {*rig.clips}, "mark": marks, "input": {"speed", "loop"}}
        found[animator.parent] = made[key]
    return found


def offer_of(rig: Rig | None) -> Offer:
    """Its joints and morphs."""
    return Offer({"joint": {*rig.skeleton.names}, "morph": {*rig.morphs.names}} if rig else {})


def rig_of(model: str | None, root: Path) -> Rig | None:
    """That of a model that a scene names, if it has one and can be read."""
    from ..runtime.animation.system import rig_at

    with contextlib.suppress(AssetError):  # the scene's own check has said why
        return rig_at(path_of(model, root)) if model else None
    return None
