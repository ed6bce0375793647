"""Between the inspector and a clip: the values that it shows, and those that it is given."""

import dataclasses
from typing import Any

from ....compiler.report import Problem
from ....graphs import EditError
from ...diagram.model import Box
from ...diagram.values import default_of
from ..clip.addresses import Address
from ..scene.arrangement import Pending
from ..scene.ports import Ports
from ..scene.poses import pose_of, values_for
from .tableau import Tableau
from .values import ModelPath, changed_parts, other_ports, port_value, pose_addresses, pose_ports


def as_shown(tableau: Tableau, box: Box) -> Box:
    """A node, with the values that a clip gives its ports."""
    scene, name, values = tableau.written, box.name, tableau.values
    if not values or name not in scene.boxes:
        return box
    ports, path = scene.ports(name), scene.path(name)
    keys = {p: _written(values[a]) for p, a in other_ports(scene, name).items() if a in values}
    _, angles, _ = addresses = pose_addresses(path)
    if pose_ports(scene, name) and not values.keys().isdisjoint(addresses):
        plain = Ports(dataclasses.replace(box, keys=_unwired(box, ports)))
        keys |= values_for(plain, scene.pose(name), tableau.scene.pose(name), scene.space(name))
        if angles in values and "rotation" in ports and name not in scene.survey.inners:
            keys["rotation"] = _written(values[angles])  # which may be several turns
    return dataclasses.replace(box, keys={**box.keys, **keys})


def keyable(tableau: Tableau, pending: Pending) -> bool:
    """Whether tracks can stand in for all of some ports' new values."""
    scene = tableau.written
    return all(
        name in scene.boxes
        and given.keys() <= {*pose_ports(scene, name), *other_ports(scene, name)}
        and not any(map(Ports(scene.boxes[name], given).is_wired, given))
        for name, given in pending.items()
    )


def keys_for(tableau: Tableau, pending: Pending, model_path: ModelPath) -> dict[Address, Any]:
    """What some `keyable` values come to. None is a port's default. Raises `EditError`."""
    scene, found = tableau.written, {}
    for name, given in pending.items():
        inputs, others = scene.ports(name).inputs, other_ports(scene, name)
        given = {p: default_of(inputs[p]) if v is None else v for p, v in given.items()}
        for port in given.keys() & others.keys():
            try:
                found[others[port]] = port_value(others[port], given[port], model_path)
            except Problem as problem:
                raise EditError(f"`{port}` can't be keyed: {problem}") from None
        if given.keys() - others.keys():
            found |= _pose_keys(tableau, name, given)
    return found


def _pose_keys(tableau: Tableau, name: str, given: dict[str, Any]) -> dict[Address, Any]:
    scene = tableau.written
    box, addresses = as_shown(tableau, scene.boxes[name]), pose_addresses(scene.path(name))
    built, inner = tableau.scene.pose(name), scene.survey.inners.get(name)
    old, new = pose_of(Ports(box), built), pose_of(ports := Ports(box, given), built)
    old, new = (old.holding(inner), new.holding(inner)) if inner else (old, new)
    found = changed_parts(addresses, old, new, tableau.value(addresses[1]))
    if "rotation" in given and not inner and (angles := ports.vector("rotation")) is not None:
        found[addresses[1]] = tuple(angles.tolist())
    return found


def _unwired(box: Box, ports: Ports) -> dict[str, Any]:
    return {port: each for port, each in box.keys.items() if not ports.is_wired(port)}


def _written(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_written, value))
    return round(value, 4) if isinstance(value, float) else value
