"""Finds the faults of a scene's colliders, bodies, characters, joints and point masses.

Each node is tried on a blueprint of its own, so that its rules are written only once.
"""

from collections.abc import Iterator
from typing import Any

from ....graphs import GraphError
from ....nodes.library.scene import place_object
from ....nodes.library.scene_bodies import place_body, place_character, place_collider, place_joint
from ....nodes.library.scene_masses import place_point_mass, place_point_masses
from ....runtime.physics.rigid.parts import ColliderPart, JointPart
from ...dataflow import Dataflow
from ...dataflow.binding import setting_of
from ...report import Problem
from .contents import Contents
from .images import fault_in

_BODIES = place_body, place_character
_TYPES = *_BODIES, place_collider, place_joint, place_point_mass, place_point_masses


class _Rehearsal:
    """Stands for a `Place`, and for the objects round it."""

    def __init__(self, has_parent: bool) -> None:
        self.parent, self.children, self.part = self if has_parent else None, (), None

    def add(self, part: Any) -> "_Rehearsal":
        self.part = part
        return self


def check_bodies(flow: Dataflow, contents: Contents) -> None:
    """Reports to the job. What is wired can't be known yet, and the game checks it."""
    report, nodes = flow.job.report, contents.nodes
    bodies: dict[str | None, str] = {}  # by owner
    for name, inner in nodes.items():
        if inner.type.definition in _BODIES and bodies.setdefault(inner.parent, name) != name:
            message = f"an object has one body or character, and {bodies[inner.parent]!r} is that."
            report.error(flow.nodes[name].node.location, message)
    _check_point_masses(flow, contents, bodies)
    for name, inner in nodes.items():
        if inner.type.definition not in _TYPES or any(e is None for e in inner.values.values()):
            continue
        location = flow.nodes[name].node.location
        with report.catching(location):
            # A scene that is nothing else gets its parent from whatever places it.
            place = _Rehearsal(inner.parent is not None or name == contents.root)
            try:
                inner.type.definition(place, **inner.values)
            except ValueError as error:
                raise Problem(f"{error}.") from None
            body = next((bodies[e] for e in _above(contents, name) if e in bodies), None)
            if isinstance(place.part, ColliderPart):
                _check_collider(flow, contents, name, place.part, body)
            elif isinstance(place.part, JointPart) and not (body or _has_prefab(contents, name)):
                report.warning(location, "it is on no body. Give its parent a scene.body.")


def _check_point_masses(flow: Dataflow, contents: Contents, bodies: dict[str | None, str]) -> None:
    movers, nodes = dict(bodies), contents.nodes
    for name, inner in nodes.items():
        if inner.type.definition is place_point_mass and (parent := inner.parent):
            location = flow.nodes[name].node.location
            if nodes[parent].type.definition is place_point_masses:
                flow.job.report.error(location, f"{parent!r} is many point masses already.")
            elif (rival := movers.setdefault(parent, name)) != name:
                message = f"only one thing can move an object, and {rival!r} does."
                flow.job.report.error(location, message)


def _above(contents: Contents, name: str | None) -> Iterator[str]:
    while name and (name := contents.nodes[name].parent):
        yield name


def _has_prefab(contents: Contents, name: str) -> bool:
    """Whether one that is above or beside a node may bring a body."""
    above = set(_above(contents, name))
    near = (inner for each, inner in contents.nodes.items() if {each, inner.parent} & above)
    return name == contents.root or any(inner.prefab for inner in near)


def _check_collider(
    flow: Dataflow, contents: Contents, name: str, part: ColliderPart, body: str | None
) -> None:
    bound, geometry, nodes = flow.nodes[name], part.geometry, contents.nodes
    if geometry.shape == "height_field":
        is_body = body and nodes[body].type.definition is place_body
        if body and is_body and nodes[body].values.get("motion", "dynamic") == "dynamic":
            raise Problem(f"no dynamic body can have a height field, and {body!r} is one.")
        files, user = flow.job.files, flow.job.graph.path
        try:
            content = files.content(files.find(setting_of(bound, "image"), user), user)
        except (GraphError, Problem):
            return  # it is wired, or past the compiler's limit for a file, but not the game's
        from ....runtime.physics.rigid.fitting import decode_heights

        if content is not None and (fault := fault_in(content, decode_heights)):
            raise Problem(f"{geometry.image!r}: {fault}.", bound.at("image"))
    elif geometry.shape in ("hull", "mesh") and geometry.needs_model and not geometry.model:
        parent = nodes.get(nodes[name].parent or "")
        is_plain = parent and parent.type.definition is place_object
        if (parent and is_plain and "model" not in parent.values) or not (parent or contents.root):
            message = f"a {geometry.shape} needs a model. Give it or its parent one."
            flow.job.report.warning(bound.node.location, message)
