"""Finds the faults of a scene's modifiers that show before it runs: above all, loops."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ....nodes.library import scene_modifiers as library
from ....runtime.modifiers import parts
from ....runtime.modifiers.links import Link, loop_message, whole_paths
from ...dataflow import Dataflow
from ...dataflow.binding import Bound, setting_of
from ...dataflow.sorting import sort
from ...dataflow.values import is_computed
from ...report import Problem

_PARTS: Mapping[Callable[..., Any], type[parts.Modifier]] = {
    library.place_follow: parts.Follow,
    library.place_look_at: parts.LookAt,
    library.place_orbit: parts.Orbit,
    library.place_ride: parts.Ride,
    library.place_anchor: parts.Anchor,
}


def check_modifiers(flow: Dataflow, placed: Sequence[str]) -> None:
    """Reports to the job. What is wired can't be known yet, and the game checks it."""
    links: dict[str, Link] = {}
    for bound in (flow.nodes[name] for name in placed):
        if kind := _PARTS.get(bound.type.definition):
            with flow.job.report.catching(bound.node.location):
                if (link := _link_of(flow, bound, kind)).on:
                    links[link.path] = link
    acting_on: dict[str, list[Link]] = {}
    for link in links.values():
        acting_on.setdefault(link.subject, []).append(link)
    needs = [(path, each.path) for path, link in links.items() for each in link.follows(acting_on)]
    for loop in sort(links, needs).cycles:
        bound = flow.nodes[loop[0].rpartition("/")[2]]
        flow.job.report.error(_target_at(bound), f"{loop_message(loop)}.")


def _link_of(flow: Dataflow, bound: Bound, kind: type[parts.Modifier]) -> Link:
    graph, line = flow.job.graph, [bound.name]
    while line[0] in graph.parents:
        line.insert(0, graph.parents[line[0]])
    if len(line) == 1:
        raise Problem("it modifies nothing. List it in an object's `children`.")
    subject, known = "/".join(line[:-1]), _known(bound)
    if known.get("points") and known.get("targets"):
        raise Problem("it has both `points` and `targets`. Remove one.", bound.at("targets"))
    for name in ("pitch_limits", "radius_limits"):
        if name in known and known[name].x > known[name].y:
            raise Problem(f"`{name}` must have the lower one first.", bound.at(name))
    targets = whole_paths(subject, known.get("targets") or [known.get("target", "")])
    if subject in targets:
        message = f"its target is {subject!r}, the very object that it modifies. Choose another."
        raise Problem(message, _target_at(bound))
    flags = {name: known.get(name, False) for name in ("turns", "faces") if hasattr(kind, name)}
    part = kind(rank=graph.children_of(line[-2]).index(bound.name), **flags)
    return Link("/".join(line), part, targets, known.get("on", False))


def _known(bound: Bound) -> dict[str, Any]:
    """The values of the ports that are typed, or left at their defaults."""
    known = {}
    for name in bound.type.inputs:
        with contextlib.suppress(Problem):
            if not is_computed(bound.keys.get(name)):
                known[name] = setting_of(bound, name)
    return known


def _target_at(bound: Bound) -> Any:
    return bound.at("targets" if "targets" in bound.type.inputs else "target")
