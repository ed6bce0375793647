"""Finds probes that tell only their own object of something that another object waits to hear."""

from collections.abc import Iterator

from ..nodes.probing import is_probe
from ..runtime.events import descriptor, descriptors
from .sharing_checks import _attached
from .survey import Finding, Survey
from .units import Unit


def unheard_probes(survey: Survey) -> Iterator[Finding]:
    """A probe's `receiver` is its own object unless it says otherwise, unlike `event.send`'s."""
    for unit in (each for each in survey.asked if each.kind == "physics" and each.code):
        graph = survey.graphs[unit]
        for location, role, text in survey.mentions[unit]:
            if role != "event" or location[0] != "nodes" or location[2] == "on":
                continue
            node, node_type = graph.nodes[str(location[1])], unit.nodes[str(location[1])]
            is_default = "receiver" in node_type.inputs.keys() - node.keys.keys()
            is_live = is_probe(node_type) and not node.bypass
            if is_live and is_default and (fault := _fault(survey, unit, descriptor(text))):
                yield unit, location, fault


def _fault(survey: Survey, sender: Unit, event: str) -> str | None:
    """None if it is heard wherever it is attached, or nowhere, which another check tells of."""
    for scene in (each for each in survey.graphs if each.kind == "scene" and each.code):
        attached = list(_attached(survey.graphs[scene], scene))
        owners = {owner for owner, _, unit in attached if unit is sender}
        hearers = {
            owner for owner, _, unit in attached if unit.interface.events & descriptors(event)
        }
        if owners and hearers and owners.isdisjoint(hearers):
            return (
                f"no graph of {min(owners)!r} in {scene.source} hears {event!r}, but one of "
                f'{min(hearers)!r} does. Set `receiver` to that object, or to "*".'
            )
    return None
