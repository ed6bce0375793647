"""What a clip could key: the objects of its scene, their joints, and the values that they have."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ....compiler.finding import source_name
from ....compiler.kinds.clip.channels import CHANNELS
from ....compiler.kinds.clip.keys import read_key
from ....compiler.kinds.clip.reading import ClipReading
from ....compiler.kinds.scene.contents import contents_of, paths_in
from ....compiler.report import Problem
from ....compiler.units import Unit
from ....compiler.workspace import Workspace
from ....runtime.assets import AssetError
from ....runtime.assets.loading import load_rig
from ....runtime.assets.rigs import Rig
from ....runtime.assets.transforms import composed
from ...diagram.reading import diagram_of
from ...diagram.values import default_of
from ..scene.ports import Ports
from ..scene.poses import REST, Pose, pose_of
from ..scene.space import angles_of
from .addresses import Address

_MATERIAL = "scene.material"
_BLANK = {"number": 0.0, "numbers": 0.0, "vector": (0.0,) * 3, "bool": True, "model": ""}
_BLANK |= {"camera": ".", "event": "mark", "image": ""}
_USUAL = {"fov": 50.0, "near": 0.1, "far": 500.0, "height": 10.0, "range": 20.0, "angle": 45.0}
_USUAL |= {"intensity": 1.0, "opacity": 1.0, "roughness": 0.5, "emissive": (0.0,) * 3}

Starts = dict[Address, Any]  # tracks that could be added, each with a value for its first key


@dataclass
class Target:
    """An object. Its path is as the clip would write it."""

    path: str
    type: str = ""
    model: Path | None = None
    starts: Starts = field(default_factory=dict)

    def rig(self) -> Rig | None:
        """None also for a model that can't be read, which the scene reports."""
        with contextlib.suppress(AssetError):
            return self.model and load_rig(self.model)
        return None


def blank_value(address: Address) -> Any:
    """For the first key of a track, where nothing better is known."""
    channel = address.channel()
    if address.property in _USUAL:
        return _USUAL[address.property]
    if channel.sort == "color" or address.type == "track.scale":
        return (1.0,) * len(channel.components)
    return _BLANK[channel.sort]


def targets_of(
    workspace: Workspace, path: Path, clip: ClipReading, host: Path | None = None
) -> list[Target]:
    """Those of the scene that a clip is shown in, or else just its own object."""
    with contextlib.suppress(Problem):
        if scene := host or (clip.scene and workspace.find(clip.scene, path)):
            return list(_in_scene(workspace, workspace.compile(scene), clip.object))
    own = Target(".")
    with contextlib.suppress(Problem):
        own.model = workspace.find(clip.model, path) if clip.model else None
    for type, property in CHANNELS:
        is_lens_or_lamp = type in ("track.camera", "track.light")
        is_named = type in ("track.morph", "track.material_input", "track.marks", "track.cuts")
        if not is_named and not (own.model and is_lens_or_lamp):
            address = Address(type, property=property)
            own.starts[address] = blank_value(address)
    return [own]


def joint_starts(target: Target, rig: Rig, joint: str) -> Starts:
    """At rest."""
    rest = rig.skeleton.rest[[rig.skeleton.numbers[joint]]]
    turn = composed(rest[:, :3], rest[:, 3:7], np.ones((1, 3)))[0, :3, :3]
    return _pose_starts(Pose(rest[0, :3], turn, rest[0, 7:]), target.path, joint)


def morph_starts(target: Target, rig: Rig) -> Starts:
    """At rest."""
    weights = zip(rig.morphs.names, rig.morphs.rest.tolist(), strict=True)
    return {Address("track.morph", target.path, morph=name): each for name, each in weights}


def _pose_starts(pose: Pose, path: str, joint: str = "") -> Starts:
    parts = {"position": pose.position, "rotation": angles_of(pose.turn, np.zeros(3))}
    return {
        Address(f"track.{name}", path, joint): tuple(round(n, 4) for n in each.tolist())
        for name, each in (parts | {"scale": pose.scale}).items()
    }


def _in_scene(workspace: Workspace, scene: Unit, home: str) -> Iterator[Target]:
    targets: dict[tuple[str, ...], Target] = {}
    diagrams: dict[Unit, Any] = {}
    for steps, unit, name in paths_in(scene):
        inner = contents_of(unit).nodes[name]
        if unit not in diagrams:
            diagrams[unit] = diagram_of(workspace.graph(unit.path), unit, []).boxes
        ports = Ports(diagrams[unit][name])
        if ports.type == _MATERIAL and steps[:-1] in targets:
            _dress(targets[steps[:-1]], ports, workspace, unit)
        elif inner.is_object or inner.prefab:
            if steps not in targets:  # a prefab's outer object comes after the node that places it
                path = _written_path("/".join(steps), home)
                targets[steps] = Target(path, starts=_pose_starts(pose_of(ports, REST), path))
            _describe(targets[steps], ports, workspace, unit)
    return iter(targets.values())


def _written_path(path: str, home: str) -> str:
    is_own = home and f"{path}/".startswith(f"{home}/")
    return f".{path.removeprefix(home)}" if is_own else path


def _describe(target: Target, ports: Ports, workspace: Workspace, scene: Unit) -> None:
    target.type, types = ports.type, {"track.visible"}
    if ports.type == "scene.camera":
        types.add("track.camera")
    elif "intensity" in ports:
        types.add("track.light")
    else:
        types |= {"track.tint", "track.model", "track.texture", "track.material"}
    if isinstance(model := ports.value("model"), str) and model:
        with contextlib.suppress(Problem):
            target.model = workspace.find(model, scene.path)
    for type, property in CHANNELS:
        if type in types and (type != "track.light" or property in ports):
            address = Address(type, target.path, property=property)
            written = ports.value(property or type.removeprefix("track."))
            target.starts[address] = _value(address, written)
    if target.model:
        target.starts[Address("track.model", target.path)] = source_name(
            target.model, workspace.root
        )


def _dress(target: Target, ports: Ports, workspace: Workspace, scene: Unit) -> None:
    """Takes what a material override says, and the inputs of its graph."""
    material = str(ports.value("material") or "")
    for type, property in CHANNELS:
        if type == "track.material":
            address = Address(type, target.path, property=property, material=material)
            target.starts[address] = _value(address, ports.value(property))
    with contextlib.suppress(Problem):
        graph = workspace.compile(workspace.find(str(ports.value("graph") or ""), scene.path))
        for name, port in graph.interface.inputs.items():
            if str(port.type) in ("float", "vec2", "vec3", "vec4", "color"):
                address = Address("track.material_input", target.path, input=name)
                written = default_of(port) if ports.value(name) is None else ports.value(name)
                target.starts[address._replace(material=material)] = _value(address, written)


def _value(address: Address, written: Any) -> Any:
    try:
        return read_key({"at": 0, "value": written}, address.channel()).value
    except Problem:
        return blank_value(address)
