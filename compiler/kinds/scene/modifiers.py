"""Finds the faults of a scene's modifiers that show before it runs: above all, loops."""

from collections.abc import Callable, Mapping
from typing import Any

from ....graphs.diagnostics import Location
from ....nodes.library import scene_modifiers as library
from ....nodes.node_types import NodeType
from ....runtime.modifiers import parts
from ....runtime.modifiers.links import Link, loop_message, whole_paths
from ...dataflow import Dataflow
from ...dataflow.sorting import sort
from ...report import Problem
from .placed import Placed, placed_in

_PARTS: Mapping[Callable[..., Any], type[parts.Modifier]] = {
    library.place_follow: parts.Follow,
    library.place_look_at: parts.LookAt,
    library.place_orbit: parts.Orbit,
    library.place_ride: parts.Ride,
    library.place_anchor: parts.Anchor,
}


def is_modifier(node_type: NodeType) -> bool:
    """Whether a type of node is one."""
    return node_type.definition in _PARTS


def check_modifiers(flow: Dataflow) -> None:
    """Reports to the job. What is wired can't be known yet, and the game checks it."""
    report, links, places = flow.job.report, dict[str, Link](), dict[str, Location]()
    for rank, found in enumerate(placed_in(flow.job.unit, is_modifier)):
        bound = flow.nodes[found.node]
        ports = [each for each in ("targets", "target") if each in bound.keys]
        places[found.path] = bound.at(ports[0]) if ports else bound.node.location
        with report.catching(places[found.path]):
            link = _link_of(found, rank)
            links |= {link.path: link} if link.on else {}
    acting_on: dict[str, list[Link]] = {}
    for link in links.values():
        acting_on.setdefault(link.subject, []).append(link)
    needs = [(path, each.path) for path, link in links.items() for each in link.follows(acting_on)]
    for loop in sort(links, needs).cycles:
        report.error(places[loop[0]], f"{loop_message(loop)}.")


def _link_of(found: Placed, rank: int) -> Link:
    subject, values = found.parent, found.values
    if not subject:
        raise Problem("it modifies nothing. List it in an object's `children`.")
    if values.get("points") and values.get("targets"):
        raise Problem("it has both `points` and `targets`. Remove one.")
    if values.get("drawn") and values.get("joint") == "":
        raise Problem("`drawn` needs a `joint`. Name one, or remove `drawn`.")
    for name in ("pitch_limits", "radius_limits"):
        if (limits := values.get(name)) is not None and limits[0] > limits[1]:
            raise Problem(f"`{name}` must have the lower one first.")
    targets = whole_paths(subject, values.get("targets") or [values.get("target") or ""])
    if subject in targets:
        raise Problem(
            f"its target is {subject!r}, the very object that it modifies. Choose another."
        )
    flags: Any = {name: bool(values[name]) for name in ("turns", "faces") if name in values}
    part = _PARTS[found.type.definition](rank=rank, **flags)
    return Link(found.path, part, targets, bool(values["on"]), joint=values.get("joint") or "")
