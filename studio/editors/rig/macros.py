"""Makes a clip of the states that a scene has been through."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ....compiler.kinds.clip.reading import read_track
from ....graphs import Document, Node
from ....runtime.clips.curves import Key
from ..clip.addresses import Address
from ..clip.writing import write_keys
from ..scene.arrangement import Arrangement
from ..scene.poses import Pose
from .models import Armatures
from .tableau import Tableau
from .values import (
    MATERIAL,
    ModelPath,
    Values,
    changed_parts,
    other_ports,
    port_values,
    pose_addresses,
    pose_ports,
    pose_values,
    prefab_values,
    rest_setting,
)

SECONDS = 0.5  # that each edit takes

Edits = dict[Address, tuple[Any, Any]]  # before, if it had a value, and after


class Moment(NamedTuple):
    """A scene, and the joints and morphs that are posed in it."""

    scene: Arrangement
    held: Values


@dataclass
class Macro:
    """`left_out` names the edits that no track can make."""

    steps: list[Edits] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    settings: dict[Address, dict[str, Any]] = field(default_factory=dict)  # of its tracks

    def keys(self) -> dict[Address, list[Key]]:
        """Each value holds until its edit's turn."""
        tracks: dict[Address, list[Key]] = {}
        for number, edits in enumerate(self.steps):
            start, end = number * SECONDS, (number + 1) * SECONDS
            for address, (old, new) in edits.items():
                keys, is_curved = tracks.setdefault(address, []), address.channel().components
                if not keys and old is not None:
                    keys.append(Key(start if is_curved else 0.0, old))
                elif keys and is_curved and keys[-1].at < start:
                    keys.append(Key(start, keys[-1].value))
                keys.append(Key(end, new))
        return tracks

    def start_from(self, own_value: Callable[[Address], Any]) -> None:
        """Gives the edits that had no value before them one, where there is one."""
        for edits in self.steps:
            edits |= {a: (own_value(a), new) for a, (old, new) in edits.items() if old is None}

    def unstarted(self) -> list[Address]:
        """Those that had no value to start from, and so have their first from the clip's start."""
        first = {a: old for edits in reversed(self.steps) for a, (old, _) in edits.items()}
        return [address for address, old in first.items() if old is None]

    def content(self, path: Path, scene: str) -> bytes:
        """The clip's file."""
        document = Document.new(path, "clip")
        with document.edit("Record") as edit:
            edit.set(("scene",), scene)
            for address, keys in self.keys().items():
                ways = {"interpolation": "cubic"} if address.channel().components else {}
                name, ports = edit.free_name(address.node_name()), address.ports()
                ports |= self.settings.get(address, {}) | ways
                edit.append_node(name, {"type": address.type, **ports})
                write_keys(edit, read_track(Node(name, address.type, ports)), dict(enumerate(keys)))
        return document.content


def macro_of(moments: Sequence[Moment], armatures: Armatures, model_path: ModelPath) -> Macro:
    """One step for each change that a clip can make."""
    macro, first = Macro(), moments[0].scene
    angles: dict[Address, Any] = {}  # as far as each object has been turned
    for before, after in pairwise(moments):
        edits = _posed(before, after, armatures)
        tableau = Tableau(after.scene, {}, armatures)
        for each in (a for a in edits if a.type == "track.rotation" and tableau.has(a)):
            macro.settings[each] = rest_setting(tableau.rest(each.object, each.joint).turn)
        for name in _changed_nodes(before.scene, after.scene):
            found, refused = _edits_of(name, first, before.scene, after.scene, model_path, angles)
            edits |= found
            macro.left_out += refused
        if before.scene.graph.inputs != after.scene.graph.inputs:
            macro.left_out.append("changing the scene's inputs")
        macro.steps += [edits] * bool(edits)
    macro.left_out = list(dict.fromkeys(macro.left_out))
    return macro


def _posed(before: Moment, after: Moment, armatures: Armatures) -> Edits:
    old, new = (Tableau(each.scene, each.held, armatures) for each in (before, after))
    addresses = [
        a for a in {**before.held, **after.held} if before.held.get(a) != after.held.get(a)
    ]
    return {
        each: (old.value(each), new.value(each))
        for each in addresses
        if old.has(each) and new.has(each)
    }


def _changed_nodes(old: Arrangement, new: Arrangement) -> Iterator[str]:
    def state(scene: Arrangement, name: str) -> object:
        box = scene.boxes.get(name)
        return box and (box.subtitle, box.keys, box.bypass, scene.parent(name))

    names = [*old.graph.nodes, *new.graph.nodes, *filter(old.is_copy, old.boxes)]
    names += filter(new.is_copy, new.boxes)
    if old.boxes is not new.boxes:
        yield from (n for n in dict.fromkeys(names) if state(old, n) != state(new, n))


def _edits_of(
    name: str,
    first: Arrangement,
    old: Arrangement,
    new: Arrangement,
    model_path: ModelPath,
    angles: dict[Address, Any],
) -> tuple[Edits, list[str]]:
    """With what is left out. `first` is the scene that a game would have."""
    if name not in new.boxes:
        is_outermost = old.parent(name) is None or old.parent(name) in new.boxes
        return {}, [f"removing or renaming {name}"] * (is_outermost and name in first.boxes)
    is_material = new.boxes[name].subtitle == MATERIAL
    owner = (new.parent(name) or name) if is_material else name
    if owner not in first.boxes:
        is_outermost = new.parent(name) is None or new.parent(name) in old.boxes
        return {}, [f"adding {name}"] * (is_outermost and name not in old.boxes)
    if first.path(owner) != new.path(owner):
        is_moved = name in old.boxes and old.parent(name) != new.parent(name)
        return {}, [f"{'the new parent of' if is_moved else 'the changes to'} {name}"]
    former, box = old.boxes.get(name), new.boxes[name]
    keys = former.keys if former else {}
    ports = [port for port in {**keys, **box.keys} if keys.get(port) != box.keys.get(port)]
    refused = [f"bypassing {name}"] * bool(former and former.bypass != box.bypass)
    was, now = prefab_values(new, name, model_path), port_values(new, name, model_path)
    edits, others, placing = {}, other_ports(new, name), pose_ports(new, name)
    if former:  # where an override has come or gone, the prefab's own value is on the other side
        was |= port_values(old, name, model_path)
        now, others = prefab_values(old, name, model_path) | now, other_ports(old, name) | others
    for port in ports:
        if (address := others.get(port)) and address in now:
            if was.get(address) != now[address]:
                edits[address] = was.get(address), now[address]
        elif port not in placing or new.ports(name).is_wired(port):
            is_named = is_material and port == "material" and name not in first.boxes
            refused += [f"`{port}` of {name}"] * (not is_named)
    if former and placing.intersection(ports):
        edits |= _moved(name, old, new, angles)
    return edits, refused


def _moved(name: str, old: Arrangement, new: Arrangement, angles: dict[Address, Any]) -> Edits:
    def written(scene: Arrangement) -> Any:
        return None if name in scene.survey.inners else scene.ports(name).vector("rotation")

    def pose(scene: Arrangement) -> Pose:
        inner = new.survey.inners.get(name)
        return scene.pose(name).holding(inner) if inner else scene.pose(name)

    _, turning, _ = addresses = pose_addresses(new.path(name))
    near = angles.get(turning, np.zeros(3) if (given := written(old)) is None else given)
    before = dict(zip(addresses, pose_values(pose(old), near), strict=True))
    after = changed_parts(addresses, pose(old), pose(new), before[turning])
    if (typed := written(new)) is not None and np.abs(typed).max() > 180:  # on purpose
        after |= {turning: tuple(typed.tolist())} if (typed != written(old)).any() else {}
    angles[turning] = after.get(turning, before[turning])
    return {address: (before[address], value) for address, value in after.items()}
