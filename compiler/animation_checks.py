"""Finds the motions, inputs, joints and morphs that logic names, and that animation lacks."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..graphs.diagnostics import listing, suggestion
from ..nodes.library import animation_actions as library
from ..runtime.assets.files import AssetError
from ..runtime.assets.rigs import Rig
from ..runtime.object_paths import whole_path
from .kinds.scene.animators import is_animator, models_in
from .kinds.scene.contents import is_attached
from .kinds.scene.placed import placed_in
from .places import path_of
from .survey import Finding, Survey
from .units import Unit, with_subgraphs

# The port of each type that names something, which is also what that is called.
_NAMING: Mapping[object, str] = {
    library.play: "motion",
    library.Perform: "motion",
    library.is_playing: "motion",
    library.set_input: "input",
    library.set_morph: "morph",
    library.joint_of: "joint",
}


@dataclass
class _Offer:
    """The names of each sort that one object has. A sort that is missing can't be known."""

    names: dict[str, set[str]] = field(default_factory=dict)

    def lacks(self, sort: str, name: str) -> bool:
        if sort not in self.names:
            return False
        if sort == "joint":
            from ..runtime.animation.poses import Finder

            return Finder([*self.names[sort]]).find(name) is None
        return name not in self.names[sort]


def marks_in(units: Iterable[Unit], root: Path) -> set[str]:
    """The events that animation can send, in the scenes among some graphs."""
    offers = (each for scene in _animated_scenes(units) for each in _offers(scene, root).values())
    return {mark for offer in offers for mark in offer.names.get("mark", ())}


def unknown_motions(survey: Survey) -> Iterator[Finding]:
    """Where a scene shows which object is meant, that must have the name. Otherwise any may."""
    users = [u for u in survey.asked if any(e.definition in _NAMING for e in u.nodes.values())]
    if not (users and survey.is_complete):
        return
    scenes = {
        each: _offers(each, survey.workspace.root) for each in _animated_scenes(survey.graphs)
    }
    everywhere = [offer for offers in scenes.values() for offer in offers.values()]
    for unit in users:
        homes = [(scene, home) for scene in scenes for home in _homes_of(unit, scene)]
        for name, node_type in unit.nodes.items():
            node, sort = survey.graphs[unit].nodes[name], _NAMING.get(node_type.definition, "")
            if node.bypass or not isinstance(text := node.keys.get(sort), str):
                continue
            path, fault = node.keys.get("object", "."), None
            for scene, home in homes if isinstance(path, str) and path else ():
                target = whole_path(home, path)
                offer = _offer_at(scenes[scene], target, sort)
                if offer and offer.lacks(sort, text):
                    fault = f"{target!r} in {scene.source} has no", offer.names[sort]
                    break
            if not fault and everywhere and all(each.lacks(sort, text) for each in everywhere):
                fault = "no animated object has the", {n for e in everywhere for n in e.names[sort]}
            if fault:
                known = sorted(fault[1])
                advice = suggestion(text, known, f"There are {listing(known)}." * bool(known))
                yield unit, ("nodes", name, sort), f"{fault[0]} {sort} {text[:80]!r}.{advice}"


def _animated_scenes(units: Iterable[Unit]) -> list[Unit]:
    return [
        scene
        for scene in units
        if scene.kind == "scene" and scene.code
        if any(is_animator(e) for unit in with_subgraphs([scene]) for e in unit.nodes.values())
    ]


def _homes_of(unit: Unit, scene: Unit) -> Iterator[str]:
    """The objects that run a graph, alone or inside another."""
    users = {each for each in with_subgraphs([scene]) if unit in with_subgraphs([each])}
    graphs = placed_in(scene, lambda each: is_attached(each) and each.definition in users)
    return (each.parent for each in graphs)


def _offer_at(offers: Mapping[str, _Offer], path: str, sort: str) -> _Offer | None:
    """As a game finds it: the object's own, or else its nearest descendant's."""
    if path in offers:
        return offers[path] if sort in offers[path].names else None
    below = (each for each in offers if each.startswith(f"{path}/") and sort in ("motion", "input"))
    return offers.get(min(below, key=lambda each: each.count("/"), default=""))


def _offers(scene: Unit, root: Path) -> dict[str, _Offer]:
    """By the path of each animated object."""
    from .kinds.animation.facts import facts_of

    models, found, made = models_in(scene), {}, dict[object, _Offer]()
    for animator in placed_in(scene, is_animator):
        key = graph, model = animator.type.definition, models.get(animator.parent)
        if key not in made:
            names = made.setdefault(key, offer_of(rig := rig_of(model, root))).names
            if isinstance(graph, Unit):
                facts = facts_of(graph)
                names |= {"motion": {*facts.motions}, "mark": {*facts.marks}}
                names["input"] = {*graph.interface.inputs, *facts.variables}
            elif rig:
                marks = {name for clip in rig.clips.values() for _, name in clip.marks}
                names |= {"motion": {*rig.clips}, "mark": marks, "input": {"speed", "loop"}}
        found[animator.parent] = made[key]
    return found


def offer_of(rig: Rig | None) -> _Offer:
    """Its joints and morphs."""
    return _Offer({"joint": {*rig.skeleton.names}, "morph": {*rig.morphs.names}} if rig else {})


def rig_of(model: str | None, root: Path) -> Rig | None:
    """That of a model that a scene names, if it has one and can be read."""
    from ..runtime.animation.system import rig_at

    with contextlib.suppress(AssetError):  # the scene's own check has said why
        return rig_at(path_of(model, root)) if model else None
    return None
