"""Finds the motions, inputs, joints and morphs that logic names, and that animation lacks."""

from collections.abc import Iterator, Mapping

from ..graphs.diagnostics import listing, suggestion
from ..nodes.library import animation_actions as library
from ..runtime.object_paths import whole_path
from .animation_offers import animated_scenes, homes_of, offer_at, offers_in
from .survey import Finding, Survey

# The port of each type that names something, which is also what that is called.
_NAMING: Mapping[object, str] = {
    library.play: "motion",
    library.Perform: "motion",
    library.is_playing: "motion",
    library.set_input: "input",
    library.set_morph: "morph",
    library.joint_of: "joint",
}


def unknown_motions(survey: Survey) -> Iterator[Finding]:
    """Where a scene shows which object is meant, that must have the name. Otherwise any may."""
    users = [u for u in survey.asked if any(e.definition in _NAMING for e in u.nodes.values())]
    if not (users and survey.is_complete):
        return
    scenes = {
        each: offers_in(each, survey.workspace.root) for each in animated_scenes(survey.graphs)
    }
    everywhere = [offer for offers in scenes.values() for offer in offers.values()]
    for unit in users:
        homes = [(scene, home) for scene in scenes for home in homes_of(unit, scene)]
        for name, node_type in unit.nodes.items():
            node, sort = survey.graphs[unit].nodes[name], _NAMING.get(node_type.definition, "")
            if node.bypass or not isinstance(text := node.keys.get(sort), str):
                continue
            path, fault = node.keys.get("object", "."), None
            for scene, home in homes if isinstance(path, str) and path else ():
                target = whole_path(home, path)
                offer = offer_at(scenes[scene], target, sort)
                if offer and offer.lacks(sort, text):
                    fault = f"{target!r} in {scene.source} has no", offer.names[sort]
                    break
            if not fault and everywhere and all(each.lacks(sort, text) for each in everywhere):
                fault = "no animated object has the", {n for e in everywhere for n in e.names[sort]}
            if fault:
                known = sorted(fault[1])
                advice = suggestion(text, known, f"There are {listing(known)}." * bool(known))
                yield unit, ("nodes", name, sort), f"{fault[0]} {sort} {text[:80]!r}.{advice}"
