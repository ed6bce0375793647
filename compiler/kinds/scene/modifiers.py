"""Finds the faults of a scene's modifiers that show before it runs: above all, loops."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from ....graphs.diagnostics import Location
from ....nodes.library import scene_modifiers as library
from ....runtime.modifiers import parts
from ....runtime.modifiers.links import Link, loop_message, whole_paths
from ...dataflow import Dataflow
from ...dataflow.sorting import sort
from ...report import Problem
from ...units import Unit
from .contents import BYPASS, contents_of

_PARTS: Mapping[Callable[..., Any], type[parts.Modifier]] = {
    library.place_follow: parts.Follow,
    library.place_look_at: parts.LookAt,
    library.place_orbit: parts.Orbit,
    library.place_ride: parts.Ride,
    library.place_anchor: parts.Anchor,
}


class _Found(NamedTuple):
    path: str
    kind: type[parts.Modifier]
    values: Mapping[str, Any]  # None stands for one that is wired
    node: str  # of the outermost scene: the modifier, or the prefab that it is in


def check_modifiers(flow: Dataflow) -> None:
    """Reports to the job. What is wired can't be known yet, and the game checks it."""
    report, links, places = flow.job.report, dict[str, Link](), dict[str, Location]()
    for rank, found in enumerate(_modifiers_in(flow.job.unit, "", {}, is_placed=False)):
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


def _modifiers_in(
    scene: Unit, path: str, overrides: Mapping[str, Any], *, is_placed: bool
) -> Iterator[_Found]:
    """Earlier children first. A placed prefab's one outer object has the `path` itself."""
    contents = contents_of(scene)
    paths: dict[str | None, str] = {None: path}
    for name, inner in contents.nodes.items():
        own = {
            key.removeprefix(f"{name}."): value
            for key, value in overrides.items()
            if key.startswith(f"{name}.")
        }
        if inner.parent not in paths or own.get(BYPASS, False) is not False:
            continue
        is_root = is_placed and name == contents.root
        here = paths[name] = path if is_root else f"{paths[inner.parent]}/{name}".lstrip("/")
        values = {**inner.values, **own}
        if kind := _PARTS.get(inner.type.definition):
            defaults = {key: port.default for key, port in inner.type.inputs.items()}
            yield _Found(here, kind, defaults | values, name)
        elif prefab := inner.prefab:
            copies = {f"{here}/{row}": cells for row, cells in (inner.rows or {}).items()}
            for start, cells in copies.items() if inner.rows is not None else [(here, {})]:
                inside = _modifiers_in(prefab, start, {**values, **cells}, is_placed=True)
                yield from (each._replace(node=name) for each in inside)


def _link_of(found: _Found, rank: int) -> Link:
    subject, values = found.path.rpartition("/")[0], found.values
    if not subject:
        raise Problem("it modifies nothing. List it in an object's `children`.")
    if values.get("points") and values.get("targets"):
        raise Problem("it has both `points` and `targets`. Remove one.")
    for name in ("pitch_limits", "radius_limits"):
        if (limits := values.get(name)) is not None and limits[0] > limits[1]:
            raise Problem(f"`{name}` must have the lower one first.")
    targets = whole_paths(subject, values.get("targets") or [values.get("target") or ""])
    if subject in targets:
        raise Problem(
            f"its target is {subject!r}, the very object that it modifies. Choose another."
        )
    flags: Any = {name: bool(values[name]) for name in ("turns", "faces") if name in values}
    return Link(found.path, found.kind(rank=rank, **flags), targets, bool(values["on"]))
