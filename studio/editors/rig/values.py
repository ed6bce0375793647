"""What a clip can key of a scene's nodes, and the values that their ports give it."""

import contextlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ....compiler.kinds.clip.channels import CHANNELS, FILES
from ....compiler.kinds.clip.keys import read_key
from ....compiler.report import Problem
from ...diagram.values import default_of
from ..clip.addresses import Address
from ..scene.arrangement import Arrangement
from ..scene.overrides import Reached, overrides_of
from ..scene.ports import Ports
from ..scene.poses import TURNING, Pose, is_placed
from ..scene.space import Array, Numbers, angles_of, from_angles, vector, wrapped

# Objects go by their whole paths, and files by theirs from the project. No value is relative,
# except that a joint's angles count from its rest.
Values = Mapping[Address, Any]
ModelPath = Callable[[str], str]  # from a written path. Raises `Problem`

PARTS = "position", "rotation", "scale"
POSE_TYPES = tuple(f"track.{part}" for part in PARTS)
MATERIAL = "scene.material"
_STYLES = "visible", "tint", "model"
_INPUT_TYPES = "float", "vec2", "vec3", "vec4", "color"
_SAME = 1e-6


def pose_addresses(path: str, joint: str = "") -> list[Address]:
    """Of an object or a joint, in the order of `PARTS`."""
    return [Address(each, path, joint) for each in POSE_TYPES]


def pose_ports(scene: Arrangement, name: str) -> set[str]:
    """Those of a node that place its object."""
    ports = scene.ports(name)
    is_posed = scene.is_object(name) and is_placed(ports)
    return {each for each in ("position", "scale", *TURNING) if each in ports and is_posed}


def other_ports(scene: Arrangement, name: str) -> dict[str, Address]:
    """Those of a node's other ports that a track can stand in for."""
    found = _of_node(scene.ports(name), scene.path(name), is_posed=bool(pose_ports(scene, name)))
    inside = ((key, _of_override(each)) for key, each in overrides_of(scene, name).items())
    return found | {key: address for key, address in inside if address}


def port_value(address: Address, written: Any, model_path: ModelPath) -> Any:
    """As a key holds it. Raises `Problem`."""
    value = read_key({"at": 0, "value": written}, address.channel()).value
    return model_path(value) if address.channel().sort in FILES and value else value


def port_values(scene: Arrangement, name: str, model_path: ModelPath) -> dict[Address, Any]:
    """Those of `other_ports` that have one."""
    found = {}
    for port, address in other_ports(scene, name).items():
        with contextlib.suppress(Problem):
            found[address] = port_value(address, scene.ports(name).value(port), model_path)
    return found


def prefab_values(scene: Arrangement, name: str, model_path: ModelPath) -> dict[Address, Any]:
    """What a node's overrides stand in for."""
    found, ports = {}, scene.ports(name)
    for port, address in other_ports(scene, name).items():
        with contextlib.suppress(Problem):
            if "." in port:
                found[address] = port_value(address, default_of(ports.inputs[port]), model_path)
    return found


def nearest_angles(turn: Array, near: Numbers) -> Array:
    """They may be past 180, so that a curve from `near` takes the short way."""
    near = vector(near)
    return near + wrapped(angles_of(turn, near) - near)


def pose_values(pose: Pose, near: Numbers) -> list[tuple[float, ...]]:
    """In the order of `PARTS`."""
    parts = pose.position, nearest_angles(pose.turn, near).round(4), pose.scale
    return [tuple(float(f"{n:.6g}") + 0.0 for n in each.round(7).tolist()) for each in parts]


def changed_parts(
    addresses: list[Address], old: Pose, new: Pose, near: Numbers
) -> dict[Address, Any]:
    """The values in which a new pose differs."""
    every = zip(addresses, pose_values(new, near), old, new, strict=True)
    return {a: value for a, value, was, now in every if not np.allclose(was, now, _SAME, _SAME)}


def with_values(pose: Pose, addresses: list[Address], values: Values) -> Pose:
    """A pose, with those of its parts that have values."""
    position, angles, scale = (values.get(each) for each in addresses)
    return Pose(
        pose.position if position is None else vector(position),
        pose.turn if angles is None else from_angles(angles),
        pose.scale if scale is None else vector(scale),
    )


def from_relative(sort: str, value: Numbers, base: Pose) -> tuple[float, ...]:
    """What a relative track's value makes of an object's own pose."""
    if sort == "track.rotation":
        found = nearest_angles(base.turn @ from_angles(value), value)
    else:
        found = base.scale * value if sort == "track.scale" else base.position + base.turn @ value
    return tuple(found.tolist())


def to_relative(sort: str, value: Numbers, base: Pose) -> tuple[float, ...]:
    """The inverse of that."""
    if sort == "track.rotation":
        found = nearest_angles(base.turn.T @ from_angles(value), value)
    elif sort == "track.scale":
        found = value / np.where(base.scale, base.scale, 1)
    else:
        found = (value - base.position) @ base.turn
    return tuple(found.round(5).tolist())


def rest_setting(rest: Array) -> dict[str, Any]:
    """For a new track of a joint's rotation. Angles near 0 are far from where curves go astray."""
    angles = angles_of(rest, np.zeros(3)).round(4) + 0.0
    return {"rest": angles.tolist()} if angles.any() else {}


def recounted(angles: Numbers, old: Array, new: Array, near: Numbers) -> tuple[float, ...]:
    """Some angles that count from one rotation, as they count from another."""
    if np.allclose(old, new, atol=1e-5):
        return tuple(vector(angles).tolist())  # which may be several turns
    return tuple((nearest_angles(new.T @ old @ from_angles(angles), near).round(4) + 0.0).tolist())


def _of_node(ports: Ports, path: str, *, is_posed: bool) -> dict[str, Address]:
    if ports.type == MATERIAL:
        return _of_material(ports, path.rpartition("/")[0])
    if ports.type == "scene.camera":
        sort = "track.camera"
    else:
        sort = "track.light" if ports.type.startswith("scene.") and "intensity" in ports else ""
    found = {p: Address(t, path, property=p) for t, p in CHANNELS if t == sort and p in ports}
    if is_posed and ports.type != "scene.crowd":
        found |= {port: Address(f"track.{port}", path) for port in _STYLES if port in ports}
    return found


def _of_override(reached: Reached) -> Address | None:
    ports, path, port = reached.ports, reached.path, reached.port
    if reached.is_shared and port in (*PARTS, "visible", "tint"):
        return None
    is_posed = reached.is_object and is_placed(ports)
    if is_posed and port in PARTS and ports.type != "scene.crowd":
        return Address(f"track.{port}", path)
    return _of_node(ports, path, is_posed=is_posed).get(port)


def _of_material(ports: Ports, path: str) -> dict[str, Address]:
    material = str(ports.value("material") or "")
    own = [name for sort, name in CHANNELS if sort == "track.material"]
    found = {p: Address("track.material", path, property=p, material=material) for p in own}
    found["texture"] = Address("track.texture", path, material=material)
    for name, port in ports.inputs.items():
        # A graph's input that has the name of one of the node's own ports is never optional.
        if str(port.type) in _INPUT_TYPES and ports.value("graph"):
            found[name] = Address("track.material_input", path, input=name, material=material)
    return found
